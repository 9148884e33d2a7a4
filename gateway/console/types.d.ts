// The node's answers, as openapi.json describes them, and the shapes that the modules share.

/** A whole number. It is a string of digits where a `number` would round it. */
type Units = number | string;

interface Page<Item> {
  items: Item[];
  next: string | null;
}

interface Figures {
  on_hand: Units;
  available: Units;
  cart: Units;
  ordered: Units;
  paid: Units;
  safety: Units;
  shortfall: Units;
  shared: Units;
  unsellable: Units;
  incoming: Units;
  backordered: Units;
  quotas: Record<string, Units>;
}

interface Stock extends Figures {
  sku: string;
  warehouses: (Figures & { warehouse: string })[];
  waiting: Units;
  ignored?: boolean;
}

interface Quota {
  units: Units;
  keep: Units;
  borrow: boolean;
  until: string | null;
}

interface Policies {
  warehouses: { warehouse: string; quotas: Record<string, Quota> }[];
}

interface Activity {
  at: string;
  nodes: { name: string; buckets: number; sold: number; refused: number }[];
}

interface Movement {
  position: Units;
  at: string;
  sku: string;
  warehouse: string;
  source: string;
  target: string;
  quantity: Units;
  cause: string;
  reservation: string | null;
  change: string | null;
  reason: string | null;
  happened_at: string;
  key: string | null;
}

interface Line {
  sku: string;
  warehouse: string;
  quantity: Units;
  held: Units;
  shipped: Units;
  returned: Units;
  preordered: Units;
  expected_at: string | null;
}

interface Reservation {
  id: string;
  state: string;
  channel: string | null;
  customer: string | null;
  expires_at: string | null;
  lines: Line[];
  place: Units | null;
  waiting_for: { sku: string; quantity: Units } | null;
}

interface Shortfall {
  sku: string;
  warehouse: string;
  shortfall: Units;
  reservations: string[];
  complete: boolean;
}

interface Difference {
  kind: string;
  sku: string | null;
  warehouse: string | null;
  reservation: string | null;
  detail: string;
  repaired: boolean;
}

interface Reconciliation {
  finished_at: string;
  checked: number;
  differences: Difference[];
  repaired: number;
}

interface Member {
  name: string;
  alive: boolean;
  partitions: number;
  buckets: number;
}

interface Subscriber {
  name: string;
  kind: string;
  node: string | null;
  behind: Units;
  lag_ms: number;
  failure: string | null;
}

interface Key {
  name: string | null;
  role: string;
  channel: string | null;
}

/** What an element may contain. A string always becomes text. */
type Content = Node | string | null | false | Content[];

type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

/** One stay on a page. */
interface Visit {
  query: URLSearchParams;
  key: Key;
  /** Aborted when the reader leaves. */
  signal: AbortSignal;
}

/** A stock call, whole, so that it can be sent again unchanged. */
interface Write {
  path: string;
  body: { id: string; sku: string } & Record<string, string | number | null>;
  summary: string;
}

/** As much of Chart.js as the console uses. */
declare class Chart {
  constructor(canvas: HTMLCanvasElement, config: object);
  update(): void;
  destroy(): void;
}
