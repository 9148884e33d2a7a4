import { BUYERS_PER_SELLER, race, UNITS } from "./race.js";

console.log(`Two Vendure shops and a marketplace, ${3 * BUYERS_PER_SELLER} buyers, ${UNITS} units.`);
for (const withPlugin of [false, true]) {
  const { charged, paid } = await race({ withPlugin });
  const sellers = Object.entries(charged);
  const total = sellers.reduce((sum, [, count]) => sum + count, 0);
  const parts = sellers.map(([name, count]) => `${name} ${count}`).join(", ");
  console.log(
    `${withPlugin ? "With" : "Without"} the plugin: ${total} buyers charged (${parts}), and Holdfast knows of ${paid}`,
  );
}
