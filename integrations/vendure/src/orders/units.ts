import type { Line, Reservation } from "@holdfast/client";

/** A positive quantity for each of some SKUs. */
export class Units {
  readonly #quantities = new Map<string, number>();

  /** Sums `quantityOf` over the items of each SKU. */
  static sum<Item extends { sku: string }>(items: Iterable<Item>, quantityOf: (item: Item) => number): Units {
    const units = new Units();
    for (const item of items) {
      const quantity = quantityOf(item);
      if (quantity > 0) units.#quantities.set(item.sku, units.of(item.sku) + quantity);
    }
    return units;
  }

  static one(sku: string, quantity: number): Units {
    return Units.sum([{ sku }], () => quantity);
  }

  static heldBy(reservation: Reservation | undefined): Units {
    return Units.sum(reservation?.lines ?? [], (line) => line.held);
  }

  /** Shipped, and not returned. */
  static sentBy(reservation: Reservation): Units {
    return Units.sum(reservation.lines, (line) => line.shipped - line.returned);
  }

  get isEmpty(): boolean {
    return this.#quantities.size === 0;
  }

  get lines(): Line[] {
    return [...this.#quantities].map(([sku, quantity]) => ({ sku, quantity }));
  }

  of(sku: string): number {
    return this.#quantities.get(sku) ?? 0;
  }

  plus(other: Units): Units {
    return Units.sum([...this.lines, ...other.lines], (line) => line.quantity);
  }

  /** Stops at 0 for each SKU. */
  minus(other: Units): Units {
    return Units.sum(this.lines, (line) => line.quantity - other.of(line.sku));
  }

  atLeast(other: Units): Units {
    return this.plus(other.minus(this));
  }

  atMost(other: Units): Units {
    return this.minus(this.minus(other));
  }

  equals(other: Units): boolean {
    return this.minus(other).isEmpty && other.minus(this).isEmpty;
  }
}

/** `count` of the units in `places`, after the first `skipped`. */
export function sliceOf<Place extends { quantity: number }>(
  places: Place[],
  skipped: number,
  count: number,
): Place[] {
  let start = 0;
  return places.flatMap((place) => {
    const quantity = Math.min(start + place.quantity, skipped + count) - Math.max(start, skipped);
    start += place.quantity;
    return quantity > 0 ? [{ ...place, quantity }] : [];
  });
}
