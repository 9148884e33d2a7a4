import type { Reservation } from "@holdfast/client";
import type { ShopOrder } from "./shop-orders.js";
import { Units } from "./units.js";

export interface Step {
  name: "edit" | "unship" | "ship" | "return" | "cancel";
  units: Units;
}

/** What brings a paid reservation closer to its order. Nothing, once they agree. */
export function nextStep(order: ShopOrder, reservation: Reservation): Step | undefined {
  const held = Units.heldBy(reservation);
  const sent = Units.sentBy(reservation);
  const owed = order.units.minus(order.sent);
  const back = sent.minus(order.sent);
  const missing = order.units.minus(held.plus(sent));

  const steps: Step[] = [
    { name: "edit", units: missing.isEmpty ? missing : held.plus(missing) },
    { name: "unship", units: back.atMost(owed.minus(held)) },
    { name: "ship", units: order.sent.minus(sent) },
    { name: "return", units: back },
    { name: "cancel", units: held.minus(owed) },
  ];
  return steps.find((step) => !step.units.isEmpty);
}
