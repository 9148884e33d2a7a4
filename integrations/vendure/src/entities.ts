import { type DeepPartial, EntityId, type ID, VendureEntity } from "@vendure/core";
import { Column, Entity, Index } from "typeorm";

interface StockChange {
  variantId: ID;
  locationId: ID;
  movementId: ID;
  at: string;
}

export type Work =
  | { kind: "order" | "refund"; orderCode: string }
  | { kind: "mirror"; sku: string }
  | ({ kind: "count"; onHand: number } & StockChange)
  | ({ kind: "adjust"; delta: number } & StockChange);

/** Something to do once the transaction that stored it has committed. */
@Entity()
export class HoldfastTask extends VendureEntity {
  public constructor(input?: DeepPartial<HoldfastTask>) {
    super(input);
  }

  @Column("jsonb") work!: Work;
  @Index() @Column("timestamptz") dueAt!: Date;
  @Column("int", { default: 0 }) failures!: number;
  @Column("text", { nullable: true }) lastFailure!: string | null;
}

/** A line of a placed order that Holdfast keeps. Its variant may later be renamed, or no longer be tracked. */
@Entity()
export class HoldfastOrderLine extends VendureEntity {
  public constructor(input?: DeepPartial<HoldfastOrderLine>) {
    super(input);
  }

  @Index({ unique: true }) @EntityId() orderLineId!: ID;
  @Column("varchar") sku!: string;
  /** Holdfast has the units as paid, so they cannot expire. */
  @Column("boolean", { default: false }) confirmed!: boolean;
}

/** How far one of Holdfast's feeds has been read. */
@Entity()
export class HoldfastCursor extends VendureEntity {
  public constructor(input?: DeepPartial<HoldfastCursor>) {
    super(input);
  }

  @Column("varchar", { unique: true }) feed!: string;
  @Column("text") position!: string;
}
