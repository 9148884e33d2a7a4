"""Workbooks as XlsxWriter makes them, and as other programs write their XML."""

import datetime
import os
import struct
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

import xlsxwriter

from served_node import PATIENCE_S, ServedNode

SHEET = "xl/worksheets/sheet1.xml"
HEADER = "<row><c t='inlineStr'><is><t>SKU</t></is></c><c t='inlineStr'><is><t>Qty</t></is></c></row>"


class WorkbookTest(unittest.TestCase):
    def setUp(self):
        self.node = self.enterContext(ServedNode())
        self.file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "stock.xlsx"

    def write(self, rows, **options):
        """A cell is a value, or a value and its number format."""
        with xlsxwriter.Workbook(self.file, options) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    value, shown = cell if isinstance(cell, tuple) else (cell, "General")
                    sheet.write(number, column, value, book.add_format({"num_format": shown}))

    def write_xml(self, rows, start="<worksheet>", end="</worksheet>"):
        self.write([])
        with zipfile.ZipFile(self.file) as book:
            parts = {name: book.read(name) for name in book.namelist()}
        with zipfile.ZipFile(self.file, "w", zipfile.ZIP_DEFLATED) as book:
            for name, content in (parts | {SHEET: f"{start}<sheetData>{rows}</sheetData>{end}"}).items():
                book.writestr(name, content)

    def run_import(self, *flags):
        command = [os.environ["HOLDFAST_PROGRAM"], "import", *flags, self.file, "--url", self.node.url]
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)

    def stock(self):
        return {f"{sku['sku']}@{each['warehouse']}": each["on_hand"]
                for sku in self.node.call("GET", "/v1/stock")["items"] for each in sku["warehouses"]}

    def assert_imports(self, expected, *flags):
        run = self.run_import(*flags)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertEqual(self.stock(), expected)

    def assert_refused(self, *causes, flags=()):
        run = self.run_import(*flags)
        self.assertEqual((run.returncode, self.stock()), (1, {}), run.stderr)
        for cause in causes:
            self.assertIn(cause, run.stderr)

    def assert_read_as_shown(self, **options):
        self.write([["Count of June"], [], [None, "SKU", "Qty"],
                    [None, " 杯 & <co> ", (1200, "#,##0.00"), "a note"], [None, "00731", "１２"],
                    [None, (42, "00000"), (3, '0 "pcs"')], [None, 4006381333931, 2.9999999999999996],
                    [None, "A_x0042_", 1]], **options)
        self.assert_imports({"杯 & <co>@main": 1200, "00731@main": 12, "00042@main": 3,
                             "4006381333931@main": 3, "A_x0042_@main": 1})

    def test_cells_with_shared_strings(self):
        self.assert_read_as_shown()

    def test_cells_with_inline_strings(self):
        self.assert_read_as_shown(constant_memory=True)

    def test_what_a_spreadsheet_has_altered_is_invalid(self):
        self.write([["SKU", "Qty"], [(datetime.date(2026, 3, 1), "d-mmm"), 1], [12345678901234567, 1],
                    [(12, '"A-"0000'), 1], ["A", (datetime.date(2026, 3, 1), 14)], ["B", 1.234],
                    ["C", "=1+1"], ["D", True]])
        self.assert_refused("7 invalid rows", "the SKU is a date", "rounded", "its format",
                            "quantity is a date", "not a whole number", "formula without its result",
                            "'TRUE'", flags=["--decimal-mark", ","])

    def test_a_merged_name_applies_to_each_row_and_a_merged_quantity_once(self):
        with xlsxwriter.Workbook(self.file) as book:
            sheet, plain = book.add_worksheet(), book.add_format()
            for number, row in enumerate([["Warehouse", "SKU", "Qty"], ["", "A", 1], ["", "B", 2], ["", "B"],
                                          ["", "C", 3]]):
                sheet.write_row(number, 0, row)
            sheet.merge_range("A2:A4", "east", plain)
            sheet.merge_range("C3:C4", 2, plain)
        self.assert_imports({"A@east": 1, "B@east": 2, "C@main": 3}, "--sum")

    def test_a_sheet_must_be_named_if_several_have_rows(self):
        with xlsxwriter.Workbook(self.file) as book:
            book.add_worksheet("Empty")
            for units, name in enumerate(("May", "June", "Lists")):
                sheet = book.add_worksheet(name)
                sheet.write_row(0, 0, ["SKU", "Dock", "Van"])
                sheet.write_row(1, 0, ["A", units, 7])
            sheet.hide()
        self.assert_refused("--sheet: 'May', 'June'\n")
        self.assert_refused("'July' is not among the sheets", flags=["--sheet", "July"])
        self.assert_imports({"A@Dock": 1, "A@Van": 7},
                            "--sheet", "june", "--quantity-column", "Dock", "--quantity-column", "#3")

    def test_other_programs_ways_of_writing_cells(self):
        self.write_xml(HEADER + """
            <x:row><x:c t='inlineStr'><x:is><x:r><x:t>湯</x:t></x:r><x:r><x:t>呑</x:t></x:r>
              <x:rPh><x:t>ユノミ</x:t></x:rPh></x:is></x:c><x:c><x:v>1.2E3</x:v></x:c></x:row>
            <row r='9'><c r='A9' t='str'><f>UPPER("b")</f><v>B</v></c><c r='B9'><f>1+1</f><v>2</v></c></row>
            <row><c t='str'><v>C</v></c><c t='e'><f>NA()</f><v>#N/A</v></c></row>""",
                       start="<worksheet xmlns:x='http://purl.oclc.org/ooxml/spreadsheetml/main'>")
        self.assert_refused("row 10", "the error '#N/A'")
        self.assert_imports({"湯呑@main": 1200, "B@main": 2}, "--skip-invalid")

    def test_what_is_no_whole_workbook_is_refused_with_the_cause(self):
        self.write_xml(HEADER, end="")
        self.assert_refused("damaged")
        self.write_xml(HEADER + "<row><c t='s'><v>5</v></c></row>")
        self.assert_refused("text is missing")
        self.write_xml(HEADER, start="<!DOCTYPE worksheet [<!ENTITY a 'b'>]><worksheet>")
        self.assert_refused("DOCTYPE")
        self.file.write_bytes(self.file.read_bytes()[:1000])
        self.assert_refused("no whole zip file")
        with zipfile.ZipFile(self.file, "w") as archive:
            archive.writestr("stock.csv", "sku,qty\nA,1\n")
        self.assert_refused("no .xlsx workbook")
        self.file.write_bytes(bytes.fromhex("d0cf11e0a1b11ae1"))
        self.assert_refused(".xls workbook, or one with a password")
        self.file.write_text("sku,qty\nA,1\n")
        self.assert_refused("the file is text", flags=["--sheet", "June"])

    def test_the_limits_are_of_the_unpacked_size(self):
        self.write_xml(HEADER + f"<row><c t='str'><v>{'x' * (17 << 20)}</v></c></row>")
        self.assert_refused("over 16 MiB")
        packed = bytearray(self.file.read_bytes())
        # In the zip's directory, an entry's unpacked size stands 22 bytes before its name.
        for claimed, cause in ((2 << 30, "limit of 1 GiB"), (1000, "damaged")):
            struct.pack_into("<I", packed, packed.rindex(SHEET.encode()) - 22, claimed)
            self.file.write_bytes(packed)
            self.assert_refused(cause)
