// The node's answers, as openapi.json describes them, and the shapes that the modules share.

/** A whole number. It is a string of digits where a `number` would round it. */
type Units = number | string;

type Query = Record<string, string | number | string[]>;

interface Page<Item, Cursor = string> {
  items: Item[];
  next: Cursor | null;
}

type Problem = import('./api.js').Problem;

interface Shortage {
  sku: string;
  requested: Units;
  sellable: Units;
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
  sellable: Units;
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

interface Policy {
  warehouse: string;
  safety: Units;
  low_at: Units | null;
  quotas: Record<string, Quota>;
}

interface Delivery {
  sku: string;
  warehouse: string;
  delivery: string;
  quantity: Units;
  expected_at: string | null;
}

/** All that the forms need to know of a SKU. */
interface Sku {
  name: string;
  /** Null if the SKU does not exist yet. */
  stock: Stock | null;
  policies: Policy[];
  deliveries: Delivery[];
}

interface Warehouse {
  name: string;
  sells: boolean;
  channels: string[] | null;
  priority: number | null;
}

interface Kit {
  name: string;
  components: { sku: string; quantity: Units }[];
}

interface SaleWindow {
  opens_at: string | null;
  closes_at: string | null;
}

interface Sale extends SaleWindow {
  name: string;
  skus: string[];
  channel: string | null;
  per_customer: Units | null;
  windows: SaleWindow[] | null;
}

type Outcome = 'orders' | 'carts' | 'waitlisted' | 'refused' | 'limited';

interface NodeActivity {
  name: string;
  buckets: number;
  outcomes: Record<Outcome, number> & { channels: { channel: string | null; units: Units }[] };
}

interface Activity {
  at: string;
  nodes: NodeActivity[];
}

interface Change<Subject> {
  id: string;
  time: string;
  cause: string;
  keyname?: string;
  data: Subject;
}

/** `data` is the call as it was made, so its fields depend on the cause. */
interface PastCall {
  position: Units;
  event: Change<Record<string, any>>;
  safety_before: Units | null;
}

interface StockHistory extends Page<Movement> {
  stock: Stock;
  calls: PastCall[];
  policies: { warehouses: Policy[] };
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
  channel: string | null;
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
  kits: { sku: string; quantity: Units }[];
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
  stored: boolean;
}

interface Member {
  name: string;
  alive: boolean;
  partitions: number;
  buckets: number;
}

interface Cluster {
  nodes: Member[];
  stopped: { name: string; at: string }[];
  ready: boolean;
  now: string;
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

interface Column<Row> {
  title: string;
  cell: (row: Row) => Content;
  look?: string;
  mark?: () => Content;
}

/** One stay on a page. */
interface Visit {
  query: URLSearchParams;
  key: Key;
  /** Aborted when the reader leaves. */
  signal: AbortSignal;
}

/** A change, whole, so that it can be sent again as it is. */
interface Write {
  method: 'POST' | 'PUT' | 'DELETE';
  path: string;
  body?: object;
  /** Such as "receive 5 units of MUG in main". */
  summary: string;
  /** The order's lines as they were. It is sent only while they still are. */
  basis?: { path: string; lines: Line[] };
  /** What the reader has to agree to before it is sent. */
  doubts?: string[];
  /** By code, where the usual sentence for a refusal would not fit. */
  refusals?: Record<string, string>;
  /** The page to show once it is done. */
  address?: string;
}

/** As much of Chart.js as the console uses. */
declare class Chart {
  constructor(canvas: HTMLCanvasElement, config: object);
  update(): void;
  destroy(): void;
}
