// Written by `npm run generate` from gateway/http/openapi.json.

export interface paths {
    "/v1/reservations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Search reservations, oldest first */
        get: operations["listReservations"];
        put?: never;
        /**
         * Hold every line, or none
         * @description A 2xx always means that the units are yours. A refusal is not remembered, so the same id may succeed later. Only 409 `waiting` is: it is a place on the wait-list. Roles: seller, shop, admin.
         */
        post: operations["reserve"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a reservation in any state */
        get: operations["readReservation"];
        /**
         * Make it a cart that holds exactly these lines
         * @description Only the difference competes, the deadline starts again, and a refusal changes nothing. An expired cart takes its lines afresh. An option that is left out stays as it was, except for `ttl_ms` and `reopen`. Roles: seller, shop, admin.
         */
        put: operations["putCart"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a reservation's events, oldest first */
        get: operations["listReservationEvents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/order": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Turn a cart into an order, with a new deadline
         * @description No change if it is ordered, paid or shipped. A cart whose goods are missing is `sold_out`, and an empty one `wrong_state`. Roles: seller, shop, admin.
         */
        post: operations["order"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/pay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Record the payment, which ends the deadline
         * @description An expired reservation takes its units again, all or none. If it cannot, the answer is 409 `refund_due`: give the money back. Roles: seller, shop, admin.
         */
        post: operations["pay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/ship": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ship paid units
         * @description All that is held, or with `id` and `lines` a part. After an `unship`, a whole shipment needs an `id` too. Roles: seller, warehouse, shop, admin.
         */
        post: operations["ship"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/unship": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take back a parcel that never left
         * @description Its units are on hand and held again, and the state is `paid`. Roles: seller, warehouse, shop, admin.
         */
        post: operations["unship"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Free held units
         * @description All that is held, or with `id` and `lines` a part. A whole cancel of an unknown id records it as cancelled, and so defeats a request that is still on its way. Roles: seller, shop, admin.
         */
        post: operations["cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/return": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take shipped units back
         * @description Roles: seller, warehouse, shop, admin.
         */
        post: operations["returnGoods"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/edit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Hold exactly these lines instead
         * @description Only the difference competes, and a refusal leaves the old hold whole. What has shipped, and the deadline, stay. Roles: seller, shop, admin.
         */
        post: operations["edit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/extend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move the deadline to `ttl_ms` from now, if that is later
         * @description For a cart or an unpaid order. Roles: seller, shop, admin.
         */
        post: operations["extend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read one SKU's figures, or a page of SKUs */
        get: operations["readStock"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/adjustments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Receive units, or write them off
         * @description Creates the SKU if it is new, and the warehouse while none is defined. Roles: warehouse, shop, admin.
         */
        post: operations["adjustStock"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/counts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Record what was on the shelf
         * @description `on_hand` becomes the count plus what has physically moved since `as_of`. Holds are untouched. Roles: warehouse, shop, admin.
         */
        post: operations["countStock"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/count-batches": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Record many counts
         * @description Each is applied or refused by itself, so send the batch again if any is `busy` or `unknown_outcome`. Roles: warehouse, shop, admin.
         */
        post: operations["countBatch"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/transfers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move shared or unsellable units between warehouses
         * @description Creates the stock in `to` if it is new. Roles: warehouse, shop, admin.
         */
        post: operations["transferStock"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List one SKU's deliveries, or a page of every SKU's */
        get: operations["listDeliveries"];
        put?: never;
        /**
         * Say how many units are still to come
         * @description Pre-orders may take them. An adjustment that names the delivery lowers it. Roles: warehouse, shop, admin.
         */
        post: operations["setDelivery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/policies": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a SKU's policies */
        get: operations["readPolicies"];
        put?: never;
        /**
         * Set safety stock, priority, quotas, buckets or the low mark
         * @description Sets the fields that are given, `safety` first. Role: admin.
         */
        post: operations["setPolicy"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/quota-moves": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move unsold units between quotas
         * @description A side that is left out is the shared units. Role: admin.
         */
        post: operations["moveQuota"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/shortfalls": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List held units that are missing, and the holds at risk */
        get: operations["listShortfalls"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a SKU's figures and its movements, newest first */
        get: operations["readHistory"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/holders": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the reservations that hold a SKU, newest first */
        get: operations["listHolders"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/activity": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count a SKU's sales and refusals on each node
         * @description The counts run from when somebody began to poll this, so chart their differences.
         */
        get: operations["readActivity"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/movements": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read the ledger's rows, oldest first */
        get: operations["listMovements"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/availability": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read what one new request could have of each SKU or kit */
        get: operations["readAvailability"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/availability/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow the SKUs and kits whose availability may have changed
         * @description Without `after`, it pages through every one first. A caller that follows `next` and copies the figures ends with the true ones.
         */
        get: operations["listAvailabilityChanges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/warehouses": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the defined warehouses by name */
        get: operations["listWarehouses"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/warehouses/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        /** Read a warehouse */
        get: operations["readWarehouse"];
        /**
         * Create or replace a warehouse's definition
         * @description It applies to every SKU. Once any warehouse is defined, a name that is neither defined nor stocked is `unknown_warehouse`. Role: admin.
         */
        put: operations["putWarehouse"];
        post?: never;
        /**
         * Remove a warehouse's definition
         * @description Its stock stays. It is `wrong_state` while the warehouse has unsellable units. Role: admin.
         */
        delete: operations["deleteWarehouse"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/kits": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the kits by name */
        get: operations["listKits"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/kits/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        /** Read a kit */
        get: operations["readKit"];
        /**
         * Create or replace a kit
         * @description Its components must be stocked SKUs, and its name must not be one. Open orders keep the components that they have. Role: admin.
         */
        put: operations["putKit"];
        post?: never;
        /**
         * Withdraw a kit
         * @description Role: admin.
         */
        delete: operations["deleteKit"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sales": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the sales by name */
        get: operations["listSales"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sales/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        /** Read a sale */
        get: operations["readSale"];
        /**
         * Create or replace a sale
         * @description It governs new reservations and growing edits of its SKUs, which must exist. What customers have taken still counts if it keeps one of its SKUs. Role: admin.
         */
        put: operations["putSale"];
        post?: never;
        /**
         * End a sale
         * @description Role: admin.
         */
        delete: operations["deleteSale"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read events in the order of their commits */
        get: operations["listEvents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/subscribers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** See how far webhooks and Redis are behind */
        get: operations["listSubscribers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/callbacks/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Report a payment or a shipment, with a signature instead of a key
         * @description It is answered as `pay` or `ship`. A partial shipment uses `webhook-id` as its step's id, and unknown fields are ignored. A callback with the scheme `stripe` takes Stripe's events and `Stripe-Signature` instead of these headers and this body.
         */
        post: operations["sendCallback"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/archive": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** See how far the books are closed and archived */
        get: operations["readArchive"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/archive/balances": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read what the archived movements sum to */
        get: operations["listBalances"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/archive/closings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Close the books before a time, for good
         * @description Repeat it until the answer's `closed_before` shows it. A subscriber that is behind makes it `wrong_state`. Role: admin.
         */
        post: operations["closeBooks"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/archive/slices": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Copy the next whole commits of the closed journal
         * @description Role: admin.
         */
        get: operations["readSlice"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/archive/removals": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take one step towards removing a slice that has been copied
         * @description Repeat it until the answer's `archived` has reached `until`. A wrong checksum is `wrong_state`. Role: admin.
         */
        post: operations["removeSlice"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reconciliation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read the last pass */
        get: operations["readReconciliation"];
        put?: never;
        /**
         * Run a pass of the reconciler
         * @description Role: admin.
         */
        post: operations["reconcile"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/cluster": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the nodes */
        get: operations["readCluster"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/key": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** See what the caller's key is */
        get: operations["readKey"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** See that the process runs */
        get: operations["checkHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** See that the node can sell */
        get: operations["checkReadiness"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read this node's metrics */
        get: operations["readMetrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read this document */
        get: operations["readOpenApi"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Open the console */
        get: operations["openConsole"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/console/{file}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read one of the console's files */
        get: operations["readConsoleFile"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export interface webhooks {
    event: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * An event, posted to each webhook in the node's settings
         * @description At least once, and in order for each subject. Drop those whose `webhook-id` you have seen.
         */
        post: operations["receiveEvent"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export interface components {
    schemas: {
        /** @description 1 to 128 bytes of UTF-8 without control characters, compared exactly. In a request, a JSON integer stands for its digits. */
        Name: string;
        NameOrNull: string | null;
        /** @description Makes a repeat harmless. Required, unless `Idempotency-Key` supplies it or the step is for the whole reservation. */
        RequestId: string;
        /** @description Unique for that name. With it, a repeat changes nothing, even after later changes. */
        DefinitionId: string;
        /** Format: int64 */
        Revision: number;
        /** Format: int64 */
        Quantity: number;
        /** Format: int64 */
        Units: number;
        /**
         * Format: int64
         * @description Milliseconds. Unless configured otherwise, a cart lasts 30 minutes and an order 15.
         */
        Ttl: number;
        /**
         * Format: date-time
         * @description With any offset in a request; UTC with milliseconds in an answer
         */
        Time: string;
        /** Format: date-time */
        TimeOrNull: string | null;
        /** @description Leads to the next page, until it is null. A page may be short, or empty, before that. */
        Next: string | null;
        /** @enum {string} */
        State: "cart" | "ordered" | "paid" | "shipped" | "expired" | "cancelled" | "refund_due" | "waiting";
        /** @enum {string} */
        Account: "outside" | "free" | "cart" | "ordered" | "paid";
        /** @enum {string} */
        Cause: "reserve" | "already_sold" | "early_cancel" | "order" | "pay" | "late_pay" | "refund_due" | "extend" | "edit" | "expire" | "cancel" | "write_off" | "ship" | "counted_ship" | "return" | "scrap" | "adjust" | "count" | "transfer" | "policy" | "quota_move" | "sold_out" | "back_in_stock" | "shortfall" | "shortfall_cleared" | "low" | "low_cleared" | "delivery" | "arrive" | "unship" | "counted_unship" | "reopen" | "wait" | "offer" | "define" | "undefine";
        /** @enum {string} */
        Code: "invalid" | "too_large" | "unauthorized" | "forbidden" | "unknown_sku" | "unknown_reservation" | "not_found" | "sold_out" | "expired" | "cancelled" | "refund_due" | "wrong_state" | "too_many" | "not_on_hand" | "over_allocated" | "sale_not_open" | "sale_closed" | "limit_reached" | "cursor_lost" | "id_reused" | "rate_limited" | "busy" | "unknown_outcome" | "unknown_warehouse" | "waiting" | "archived";
        Refusal: {
            code: components["schemas"]["Code"];
            detail: string;
        };
        /** @description RFC 9457 */
        Problem: components["schemas"]["Refusal"] & {
            status: number;
            /**
             * Format: int64
             * @description With `waiting`: 1 is next
             */
            place?: number;
            /** @description With `sold_out` */
            short?: components["schemas"]["Shortage"][];
        };
        Shortage: {
            sku: components["schemas"]["Name"];
            requested: components["schemas"]["Units"];
            sellable: components["schemas"]["Units"];
        };
        Line: {
            sku: components["schemas"]["Name"];
            quantity: components["schemas"]["Quantity"];
            warehouse?: components["schemas"]["Name"];
        };
        /** @description Lines that repeat a SKU are summed, and a kit stands for its components. Holdfast chooses the warehouse of a line that names none. */
        Lines: components["schemas"]["Line"][];
        /** @description A reservation keeps these for its edits and a late payment */
        Sourcing: {
            /** @description The only ones that it may use, in order of preference. Only a cart's `PUT` may give an empty list, which lets it use any again. */
            warehouses?: components["schemas"]["Name"][];
            /** @description Prefers a warehouse that has all the lines which name none */
            one_warehouse?: boolean;
            /** @description Takes from deliveries what the shelves lack */
            preorder?: boolean;
        };
        /**
         * @example {
         *       "id": "SO-1001",
         *       "state": "cart",
         *       "channel": "web",
         *       "customer": "u42",
         *       "lines": [
         *         {
         *           "sku": "MUG",
         *           "quantity": 2
         *         }
         *       ]
         *     }
         */
        ReserveRequest: components["schemas"]["Sourcing"] & {
            id?: components["schemas"]["RequestId"];
            lines: components["schemas"]["Lines"];
            /**
             * @description `ordered` by default
             * @enum {string}
             */
            state?: "cart" | "ordered" | "paid";
            channel?: components["schemas"]["Name"];
            customer?: components["schemas"]["Name"];
            ttl_ms?: components["schemas"]["Ttl"];
            /** @description With the state `paid`, records a sale made elsewhere, which neither stock nor a sale's rules refuse */
            already_sold?: boolean;
            /**
             * Format: int64
             * @description If it is sold out, how long to stay on the wait-list. For a cart or an unpaid order of one line, without a kit, a warehouse, `warehouses` or `preorder`.
             */
            wait_ms?: number;
        };
        /**
         * @example {
         *       "revision": 1,
         *       "channel": "web",
         *       "lines": [
         *         {
         *           "sku": "MUG",
         *           "quantity": 1
         *         }
         *       ]
         *     }
         */
        CartRequest: components["schemas"]["Sourcing"] & {
            /** @description Raise it with each change */
            revision: components["schemas"]["Revision"];
            lines: components["schemas"]["Line"][];
            /** @description It cannot change */
            channel?: components["schemas"]["Name"];
            customer?: components["schemas"]["Name"];
            ttl_ms?: components["schemas"]["Ttl"];
            /** @description Also takes back an unpaid order, or one that has expired */
            reopen?: boolean;
        };
        /**
         * @example {
         *       "ttl_ms": 900000
         *     }
         */
        OrderRequest: {
            ttl_ms?: components["schemas"]["Ttl"];
            /** @description The cart that the buyer saw. Another is `wrong_state`. */
            revision?: components["schemas"]["Revision"];
        };
        /**
         * @example {
         *       "ttl_ms": 3600000
         *     }
         */
        ExtendRequest: {
            ttl_ms: components["schemas"]["Ttl"];
        };
        /**
         * @example {
         *       "id": "change-1",
         *       "lines": [
         *         {
         *           "sku": "MUG",
         *           "quantity": 3
         *         }
         *       ]
         *     }
         */
        EditRequest: {
            id?: components["schemas"]["RequestId"];
            lines: components["schemas"]["Lines"];
            /** @description Lets a paid order whose units have all shipped, or been cancelled line by line, hold some again */
            reopen?: boolean;
        };
        /**
         * @example {
         *       "id": "parcel-1",
         *       "lines": [
         *         {
         *           "sku": "MUG",
         *           "quantity": 1
         *         }
         *       ]
         *     }
         */
        ShipRequest: {
            id?: components["schemas"]["RequestId"];
            lines?: components["schemas"]["Lines"];
            /** @description When the goods left */
            at?: components["schemas"]["Time"];
        };
        /**
         * @example {
         *       "id": "void-1",
         *       "lines": [
         *         {
         *           "sku": "MUG",
         *           "quantity": 1
         *         }
         *       ]
         *     }
         */
        UnshipRequest: {
            /** @description Required, unless `Idempotency-Key` supplies it */
            id?: string;
            /** @description By default, all that has shipped and not been returned */
            lines?: components["schemas"]["Lines"];
        };
        /**
         * @example {
         *       "id": "refund-1",
         *       "refund": true,
         *       "lines": [
         *         {
         *           "sku": "MUG",
         *           "quantity": 1
         *         }
         *       ]
         *     }
         */
        CancelRequest: {
            id?: components["schemas"]["RequestId"];
            lines?: components["schemas"]["Lines"];
            /** @description Must be true once it is paid, so that a stale time-out notice cannot undo a payment */
            refund?: boolean;
            /** @description With false, the units are written off */
            restock?: boolean;
            /** @description With `restock` false: when they were lost */
            at?: components["schemas"]["Time"];
        };
        /**
         * @example {
         *       "id": "return-1",
         *       "lines": [
         *         {
         *           "sku": "MUG",
         *           "quantity": 1
         *         }
         *       ]
         *     }
         */
        ReturnRequest: {
            id?: components["schemas"]["RequestId"];
            lines: components["schemas"]["Lines"];
            /** @description With false, no stock figure changes */
            restock?: boolean;
            /** @description By default, where they left */
            warehouse?: components["schemas"]["Name"];
            /** @description When they came back */
            at?: components["schemas"]["Time"];
        };
        /**
         * @example {
         *       "type": "order.paid",
         *       "data": {
         *         "id": "SO-1001"
         *       }
         *     }
         */
        Notice: {
            type: string;
            /** @description Ignored */
            timestamp?: string;
            /** @description `at` and `lines` are for `shipped` only */
            data: {
                id: components["schemas"]["Name"];
                at?: components["schemas"]["Time"];
                lines?: components["schemas"]["Lines"];
            };
        };
        /**
         * @example {
         *       "id": "SO-1001",
         *       "state": "cart",
         *       "channel": "web",
         *       "customer": "u42",
         *       "expires_at": "2026-06-18T00:30:00.000Z",
         *       "lines": [
         *         {
         *           "sku": "MUG",
         *           "warehouse": "main",
         *           "quantity": 2,
         *           "held": 2,
         *           "shipped": 0,
         *           "returned": 0,
         *           "preordered": 0,
         *           "expected_at": null
         *         }
         *       ],
         *       "warehouses": null,
         *       "one_warehouse": false,
         *       "preorder": false,
         *       "kits": [],
         *       "revision": null,
         *       "place": null,
         *       "waiting_for": null,
         *       "steps": 0
         *     }
         */
        Reservation: {
            id: components["schemas"]["Name"];
            state: components["schemas"]["State"];
            channel: components["schemas"]["NameOrNull"];
            customer: components["schemas"]["NameOrNull"];
            expires_at: components["schemas"]["TimeOrNull"];
            /** @description One for each SKU and warehouse */
            lines: components["schemas"]["ReservationLine"][];
            warehouses: components["schemas"]["Name"][] | null;
            one_warehouse: boolean;
            preorder: boolean;
            /** @description As last asked for. `lines` has their components. */
            kits: components["schemas"]["OrderedKit"][];
            /**
             * Format: int64
             * @description Of the last `PUT`
             */
            revision: number | null;
            /**
             * Format: int64
             * @description On the wait-list, where 1 is next. Null in searches and events.
             */
            place: number | null;
            /** @description How many steps with an id of their own it has taken */
            steps: number;
            waiting_for: {
                sku: components["schemas"]["Name"];
                quantity: components["schemas"]["Quantity"];
            } | null;
        };
        OrderedKit: {
            sku: components["schemas"]["Name"];
            quantity: components["schemas"]["Units"];
            components: components["schemas"]["Components"];
        };
        ReservationLine: {
            sku: components["schemas"]["Name"];
            warehouse: components["schemas"]["Name"];
            /** @description What was granted. Cancelling and expiry lower only `held`. */
            quantity: components["schemas"]["Units"];
            held: components["schemas"]["Units"];
            shipped: components["schemas"]["Units"];
            returned: components["schemas"]["Units"];
            /** @description How many of the held units have yet to arrive */
            preordered: components["schemas"]["Units"];
            /** @description While there are any: the date of the delivery that covered the last of them when it was ordered */
            expected_at: components["schemas"]["TimeOrNull"];
        };
        ReservationPage: {
            items: components["schemas"]["Reservation"][];
            next: components["schemas"]["Next"];
        };
        /** @description `main` by default */
        Warehouse: string;
        /**
         * @example {
         *       "id": "PO-1",
         *       "sku": "MUG",
         *       "delta": 100,
         *       "reason": "delivery"
         *     }
         */
        AdjustmentRequest: {
            id?: components["schemas"]["RequestId"];
            sku: components["schemas"]["Name"];
            warehouse?: components["schemas"]["Warehouse"];
            /**
             * Format: int64
             * @description Not 0
             */
            delta: number;
            reason?: string | null;
            /** @description When it physically happened. If a count has seen it, `on_hand` stays. */
            at?: components["schemas"]["TimeOrNull"];
            /** @description With a positive `delta`: the delivery that falls by as much */
            delivery?: components["schemas"]["NameOrNull"];
        };
        Count: {
            sku: components["schemas"]["Name"];
            warehouse?: components["schemas"]["Warehouse"];
            /**
             * Format: int64
             * @description Held units included
             */
            on_hand: number;
        };
        /**
         * @example {
         *       "id": "count-0618",
         *       "sku": "MUG",
         *       "on_hand": 98
         *     }
         */
        CountRequest: components["schemas"]["Count"] & {
            id?: components["schemas"]["RequestId"];
            /** @description By default, now */
            as_of?: components["schemas"]["TimeOrNull"];
        };
        /**
         * @example {
         *       "id": "night-0618",
         *       "counts": [
         *         {
         *           "sku": "CUP",
         *           "on_hand": 40
         *         },
         *         {
         *           "sku": "CUP",
         *           "warehouse": "east",
         *           "on_hand": 5
         *         }
         *       ]
         *     }
         */
        CountBatchRequest: {
            /** @description Required, unless `Idempotency-Key` supplies it */
            id?: string;
            as_of?: components["schemas"]["Time"];
            dry_run?: boolean;
            counts: components["schemas"]["Count"][];
        };
        CountEffect: {
            before: components["schemas"]["Units"];
            after: components["schemas"]["Units"];
            held: components["schemas"]["Units"];
            ignored: boolean;
            repeated: boolean;
        };
        /**
         * @example {
         *       "now": "2026-06-18T02:00:00.000Z",
         *       "items": [
         *         {
         *           "before": 42,
         *           "after": 40,
         *           "held": 3,
         *           "ignored": false,
         *           "repeated": false
         *         }
         *       ]
         *     }
         */
        CountResults: {
            now: components["schemas"]["Time"];
            items: (components["schemas"]["CountEffect"] | components["schemas"]["Refusal"])[];
        };
        /**
         * @example {
         *       "id": "truck-1",
         *       "sku": "MUG",
         *       "from": "main",
         *       "to": "east",
         *       "quantity": 10
         *     }
         */
        TransferRequest: {
            id?: components["schemas"]["RequestId"];
            sku: components["schemas"]["Name"];
            from: components["schemas"]["Name"];
            to: components["schemas"]["Name"];
            quantity: components["schemas"]["Quantity"];
            /** @description When it physically happened */
            at?: components["schemas"]["TimeOrNull"];
        };
        /**
         * @example {
         *       "id": "PO-7-placed",
         *       "sku": "MUG",
         *       "delivery": "PO-7",
         *       "quantity": 50,
         *       "expected_at": "2126-07-01T00:00:00+00:00"
         *     }
         */
        DeliveryRequest: {
            id?: components["schemas"]["RequestId"];
            sku: components["schemas"]["Name"];
            warehouse?: components["schemas"]["Warehouse"];
            delivery: components["schemas"]["Name"];
            /**
             * Format: int64
             * @description 0 removes it
             */
            quantity: number;
            /** @description Once overdue, it is offered to nobody new. Without a date, it is a plain ceiling on backorders. */
            expected_at?: components["schemas"]["TimeOrNull"];
        };
        Delivery: {
            warehouse: components["schemas"]["Name"];
            delivery: components["schemas"]["Name"];
            quantity: components["schemas"]["Units"];
            expected_at: components["schemas"]["TimeOrNull"];
            /** @description Only in a page of every SKU's */
            sku?: components["schemas"]["Name"];
        };
        DeliveryList: {
            items: components["schemas"]["Delivery"][];
            /** @description Only in a page of every SKU's */
            next?: components["schemas"]["Next"];
        };
        /**
         * @example {
         *       "id": "top-up-1",
         *       "sku": "MUG",
         *       "to": "web",
         *       "quantity": 5
         *     }
         */
        QuotaMoveRequest: {
            id?: components["schemas"]["RequestId"];
            sku: components["schemas"]["Name"];
            warehouse?: components["schemas"]["Warehouse"];
            from?: components["schemas"]["NameOrNull"];
            to?: components["schemas"]["NameOrNull"];
            quantity: components["schemas"]["Quantity"];
        };
        Quota: {
            /** @description Set aside from what is available. In a read, those still unsold. */
            units: components["schemas"]["Units"];
            /** @description Other channels may take what is above this. By default, `units`. */
            keep?: components["schemas"]["Units"];
            /** @description With false, the channel sells no more than its own quota in this warehouse */
            borrow?: boolean;
            /** @description The quota ends then, and its units become shared */
            until?: components["schemas"]["TimeOrNull"];
        };
        /**
         * @example {
         *       "id": "launch",
         *       "sku": "MUG",
         *       "safety": 2,
         *       "quotas": {
         *         "web": {
         *           "units": 40,
         *           "keep": 30
         *         },
         *         "store": {
         *           "units": 20,
         *           "borrow": false
         *         }
         *       }
         *     }
         */
        PolicyRequest: {
            id?: components["schemas"]["RequestId"];
            sku: components["schemas"]["Name"];
            warehouse?: components["schemas"]["Warehouse"];
            /**
             * Format: int64
             * @description Units that are never sold
             */
            safety?: number | null;
            /**
             * Format: wide
             * @description The warehouse with the lowest goes first
             */
            priority?: number | bigint | null;
            /** @description By channel. Replaces all that this stock has. */
            quotas?: {
                [key: string]: components["schemas"]["Quota"];
            } | null;
            /** @description Pins the SKU's number of buckets. 0 is automatic. */
            buckets?: number | null;
            /**
             * Format: int64
             * @description The `available` at or below which the stock is low. -1 turns that off.
             */
            low_at?: number | null;
        };
        Policies: {
            sku: components["schemas"]["Name"];
            buckets: number;
            warehouses: components["schemas"]["WarehousePolicy"][];
        };
        WarehousePolicy: {
            warehouse: components["schemas"]["Name"];
            safety: components["schemas"]["Units"];
            /** Format: wide */
            priority: number | bigint | null;
            quotas: {
                [key: string]: components["schemas"]["Quota"];
            };
            counted_at: components["schemas"]["TimeOrNull"];
            /** Format: int64 */
            low_at: number | null;
        };
        /** @description on_hand + backordered + shortfall = available + safety + unsellable + cart + ordered + paid, and available = shared + the quotas */
        Figures: {
            /** Format: wide */
            on_hand: number | bigint;
            /** Format: wide */
            available: number | bigint;
            /** Format: wide */
            safety: number | bigint;
            /** Format: wide */
            cart: number | bigint;
            /** Format: wide */
            ordered: number | bigint;
            /** Format: wide */
            paid: number | bigint;
            /**
             * Format: wide
             * @description Held units that a count or a write-off showed to be missing, or that no delivery covers any more
             */
            shortfall: number | bigint;
            /** Format: wide */
            shared: number | bigint;
            /**
             * Format: wide
             * @description Free units in a warehouse that does not sell
             */
            unsellable: number | bigint;
            /**
             * Format: wide
             * @description The sum of the deliveries
             */
            incoming: number | bigint;
            /**
             * Format: wide
             * @description Held units that wait for a delivery
             */
            backordered: number | bigint;
            /**
             * Format: wide
             * @description What the stock and its quotas leave for the given channel, or for none. It ignores a sale's window and caps.
             */
            sellable: number | bigint;
            /** @description Unsold units, by channel */
            quotas: {
                [key: string]: number | bigint;
            };
        };
        WarehouseStock: components["schemas"]["Figures"] & {
            warehouse: components["schemas"]["Name"];
        };
        /**
         * @example {
         *       "sku": "MUG",
         *       "on_hand": 10,
         *       "available": 8,
         *       "safety": 0,
         *       "cart": 2,
         *       "ordered": 0,
         *       "paid": 0,
         *       "shortfall": 0,
         *       "shared": 5,
         *       "sellable": 5,
         *       "quotas": {
         *         "web": 3
         *       },
         *       "unsellable": 0,
         *       "incoming": 0,
         *       "backordered": 0,
         *       "waiting": 0,
         *       "warehouses": [
         *         {
         *           "warehouse": "main",
         *           "on_hand": 10,
         *           "available": 8,
         *           "safety": 0,
         *           "cart": 2,
         *           "ordered": 0,
         *           "paid": 0,
         *           "shortfall": 0,
         *           "shared": 5,
         *           "sellable": 5,
         *           "quotas": {
         *             "web": 3
         *           },
         *           "unsellable": 0,
         *           "incoming": 0,
         *           "backordered": 0
         *         }
         *       ]
         *     }
         */
        Stock: components["schemas"]["Figures"] & {
            sku: components["schemas"]["Name"];
            warehouses: components["schemas"]["WarehouseStock"][];
            /** @description The units that the wait-list asks for */
            waiting: components["schemas"]["Units"];
            /** @description After a count: whether it was older than the last, and so changed nothing */
            ignored?: boolean;
        };
        StockPage: {
            items: components["schemas"]["Stock"][];
            next: components["schemas"]["Next"];
        };
        /**
         * @example {
         *       "sku": "MUG",
         *       "warehouse": "main",
         *       "shortfall": 1,
         *       "reservations": [
         *         "SO-1001"
         *       ],
         *       "complete": true
         *     }
         */
        Shortfall: {
            sku: components["schemas"]["Name"];
            warehouse: components["schemas"]["Name"];
            shortfall: components["schemas"]["Units"];
            /** @description Carts, then unpaid, then paid, newest first, until what the shelf lacks is covered. Then the newest pre-orders, for what the deliveries lack. */
            reservations: components["schemas"]["Name"][];
            /** @description False if the search for them gave up */
            complete: boolean;
        };
        ShortfallPage: {
            items: components["schemas"]["Shortfall"][];
            next: components["schemas"]["Next"];
        };
        /**
         * @example {
         *       "position": 7,
         *       "at": "2026-06-18T00:00:00.000Z",
         *       "sku": "MUG",
         *       "warehouse": "main",
         *       "source": "free",
         *       "target": "cart",
         *       "quantity": 2,
         *       "reservation": "SO-1001",
         *       "change": null,
         *       "cause": "reserve",
         *       "reason": null,
         *       "key": "shop",
         *       "channel": "web",
         *       "happened_at": "2026-06-18T00:00:00.000Z",
         *       "as_of": null
         *     }
         */
        Movement: {
            /** Format: int64 */
            position: number;
            at: components["schemas"]["Time"];
            sku: components["schemas"]["Name"];
            warehouse: components["schemas"]["Name"];
            source: components["schemas"]["Account"];
            target: components["schemas"]["Account"];
            quantity: components["schemas"]["Units"];
            reservation: components["schemas"]["NameOrNull"];
            /** @description A stock call's id */
            change: components["schemas"]["NameOrNull"];
            cause: components["schemas"]["Cause"];
            reason: string | null;
            key: components["schemas"]["NameOrNull"];
            channel: components["schemas"]["NameOrNull"];
            /** @description The time that the caller gave, or else `at` */
            happened_at: components["schemas"]["Time"];
            /** @description When a count was made */
            as_of: components["schemas"]["TimeOrNull"];
        };
        MovementPage: {
            items: components["schemas"]["Movement"][];
            next: components["schemas"]["Next"];
        };
        History: components["schemas"]["MovementPage"] & {
            stock: components["schemas"]["Stock"];
            policies?: components["schemas"]["Policies"];
            /** @description The stock calls in the same stretch as `items`, newest first, also those that moved nothing */
            calls?: components["schemas"]["PastCall"][];
        };
        PastCall: {
            /**
             * Format: int64
             * @description That of its first movement, if it has any
             */
            position: number;
            event: components["schemas"]["Event"];
            /**
             * Format: int64
             * @description The setting that a policy's `safety` replaced, unless that lies too far back
             */
            safety_before: number | null;
        };
        Outcomes: {
            /** Format: int64 */
            carts: number;
            /**
             * Format: int64
             * @description New ones, and carts and waiters that became one
             */
            orders: number;
            /** Format: int64 */
            waitlisted: number;
            /** Format: int64 */
            refused: number;
            /**
             * Format: int64
             * @description Turned away by a rate limit or a full queue, and not among `refused`
             */
            limited: number;
            /** @description The units of the orders */
            channels: {
                channel: components["schemas"]["NameOrNull"];
                units: components["schemas"]["Units"];
            }[];
        };
        Activity: {
            sku: components["schemas"]["Name"];
            at: components["schemas"]["Time"];
            nodes: {
                outcomes: components["schemas"]["Outcomes"];
                name: string;
                buckets: number;
                /** Format: int64 */
                sold: number;
                /** Format: int64 */
                refused: number;
            }[];
        };
        /**
         * @example {
         *       "sku": "MUG",
         *       "sellable": 8,
         *       "opens_at": null
         *     }
         */
        Availability: {
            sku: components["schemas"]["Name"];
            /**
             * Format: wide
             * @description The most that one new request could have now, caps per customer aside. A kit counts whole kits.
             */
            sellable: number | bigint;
            /** @description The next opening, while a sale keeps it closed */
            opens_at: components["schemas"]["TimeOrNull"];
        };
        AvailabilityList: {
            items: components["schemas"]["Availability"][];
        };
        AvailabilityPage: {
            items: components["schemas"]["Availability"][];
            next: string;
        };
        WarehouseRules: {
            /** @description With false, its free units are `unsellable` */
            sells?: boolean;
            /** @description Only requests on these may take from it. By default, any. */
            channels?: components["schemas"]["Name"][] | null;
            /**
             * Format: wide
             * @description The lowest goes first. It beats the settings file, and a SKU's policy beats it.
             */
            priority?: number | bigint | null;
        };
        /**
         * @example {
         *       "id": "opening",
         *       "channels": [
         *         "web",
         *         "store"
         *       ],
         *       "priority": 1
         *     }
         */
        WarehouseRequest: components["schemas"]["WarehouseRules"] & {
            id?: components["schemas"]["DefinitionId"];
        };
        WarehouseDefinition: components["schemas"]["WarehouseRules"] & {
            name: components["schemas"]["Name"];
        };
        WarehousePage: {
            items: components["schemas"]["WarehouseDefinition"][];
            next: components["schemas"]["Next"];
        };
        Component: {
            sku: components["schemas"]["Name"];
            quantity: components["schemas"]["Quantity"];
        };
        Components: components["schemas"]["Component"][];
        /**
         * @example {
         *       "components": [
         *         {
         *           "sku": "MUG",
         *           "quantity": 2
         *         }
         *       ]
         *     }
         */
        KitRequest: {
            id?: components["schemas"]["DefinitionId"];
            components: components["schemas"]["Components"];
        };
        Kit: {
            name: components["schemas"]["Name"];
            components: components["schemas"]["Components"];
        };
        KitPage: {
            items: components["schemas"]["Kit"][];
            next: components["schemas"]["Next"];
        };
        Window: {
            opens_at?: components["schemas"]["TimeOrNull"];
            closes_at?: components["schemas"]["TimeOrNull"];
        };
        SaleRules: {
            sku?: components["schemas"]["NameOrNull"];
            /** @description A request gives either this or `sku`. An answer always has it. */
            skus?: components["schemas"]["Name"][];
            /** @description By default, all */
            channel?: components["schemas"]["NameOrNull"];
            opens_at?: components["schemas"]["TimeOrNull"];
            closes_at?: components["schemas"]["TimeOrNull"];
            /** @description In place of the two times. It is open within any of them. */
            windows?: components["schemas"]["Window"][] | null;
            /**
             * Format: int64
             * @description Caps one customer's held, shipped and awaited units, over all the SKUs. A request then needs `customer`.
             */
            per_customer?: number | null;
        };
        /**
         * @example {
         *       "sku": "MUG",
         *       "opens_at": "2026-06-18T00:00:00+08:00",
         *       "per_customer": 2
         *     }
         */
        SaleRequest: components["schemas"]["SaleRules"] & {
            id?: components["schemas"]["DefinitionId"];
        };
        Sale: components["schemas"]["SaleRules"] & {
            name: components["schemas"]["Name"];
        };
        SalePage: {
            items: components["schemas"]["Sale"][];
            next: components["schemas"]["Next"];
        };
        /** @description A CloudEvent */
        Envelope: {
            specversion: string;
            id: string;
            source: string;
            /** @description The reservation's id, the SKU, or the definition's name */
            subject: components["schemas"]["Name"];
            time: components["schemas"]["Time"];
            datacontenttype: string;
            cause: components["schemas"]["Cause"];
            /** @description The key that made the change, if one did */
            keyname?: string;
        };
        ReservationEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.reservation.cart" | "holdfast.reservation.ordered" | "holdfast.reservation.paid" | "holdfast.reservation.shipped" | "holdfast.reservation.expired" | "holdfast.reservation.cancelled" | "holdfast.reservation.refund_due" | "holdfast.reservation.edited" | "holdfast.reservation.extended" | "holdfast.reservation.partly_shipped" | "holdfast.reservation.partly_cancelled" | "holdfast.reservation.returned" | "holdfast.reservation.waiting" | "holdfast.reservation.arrived" | "holdfast.reservation.unshipped";
            data: components["schemas"]["Reservation"];
        };
        AdjustmentEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.stock.adjusted";
            data: components["schemas"]["AdjustmentRequest"];
        };
        CountEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.stock.counted";
            data: components["schemas"]["CountRequest"] & {
                /**
                 * Format: int64
                 * @description The difference that it made
                 */
                delta: number;
            };
        };
        TransferEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.stock.transferred";
            data: components["schemas"]["TransferRequest"];
        };
        PolicyEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.stock.policy_set";
            data: components["schemas"]["PolicyRequest"];
        };
        QuotaMoveEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.stock.quota_moved";
            data: components["schemas"]["QuotaMoveRequest"];
        };
        DeliveryEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.stock.delivery_set";
            data: components["schemas"]["DeliveryRequest"];
        };
        SignalEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.stock.sold_out" | "holdfast.stock.back_in_stock" | "holdfast.stock.shortfall" | "holdfast.stock.shortfall_cleared" | "holdfast.stock.low" | "holdfast.stock.low_cleared";
            data: {
                sku: components["schemas"]["Name"];
                /** @description Null if it is about the whole SKU */
                warehouse: components["schemas"]["NameOrNull"];
                /** Format: wide */
                available: number | bigint;
                /** Format: wide */
                shortfall: number | bigint;
            };
        };
        DefinitionChange: {
            /** @description The call's id */
            id: components["schemas"]["NameOrNull"];
        };
        WarehouseEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.warehouse.set" | "holdfast.warehouse.deleted";
            data: components["schemas"]["WarehouseDefinition"] & components["schemas"]["DefinitionChange"];
        };
        KitEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.kit.set" | "holdfast.kit.deleted";
            data: components["schemas"]["Kit"] & components["schemas"]["DefinitionChange"];
        };
        SaleEvent: components["schemas"]["Envelope"] & {
            /** @enum {string} */
            type: "holdfast.sale.set" | "holdfast.sale.deleted";
            data: components["schemas"]["Sale"] & components["schemas"]["DefinitionChange"];
        };
        /**
         * @example {
         *       "specversion": "1.0",
         *       "id": "7-9341826075531",
         *       "source": "/holdfast",
         *       "type": "holdfast.stock.sold_out",
         *       "subject": "MUG",
         *       "time": "2026-06-18T00:02:11.480Z",
         *       "datacontenttype": "application/json",
         *       "cause": "sold_out",
         *       "data": {
         *         "sku": "MUG",
         *         "warehouse": null,
         *         "available": 0,
         *         "shortfall": 0
         *       }
         *     }
         */
        Event: components["schemas"]["ReservationEvent"] | components["schemas"]["AdjustmentEvent"] | components["schemas"]["CountEvent"] | components["schemas"]["TransferEvent"] | components["schemas"]["PolicyEvent"] | components["schemas"]["QuotaMoveEvent"] | components["schemas"]["DeliveryEvent"] | components["schemas"]["SignalEvent"] | components["schemas"]["WarehouseEvent"] | components["schemas"]["KitEvent"] | components["schemas"]["SaleEvent"];
        EventPage: {
            items: components["schemas"]["Event"][];
            next: string;
        };
        ReservationEventPage: {
            items: components["schemas"]["ReservationEvent"][];
            next: components["schemas"]["Next"];
        };
        /**
         * @example {
         *       "name": "webhook:warehouse",
         *       "kind": "webhook",
         *       "node": "a",
         *       "behind": 412,
         *       "lag_ms": 9300,
         *       "failure": "it answered 500"
         *     }
         */
        Subscriber: {
            name: string;
            /** @enum {string} */
            kind: "webhook" | "redis";
            /** @description The node that serves it, unless it is changing hands */
            node: string | null;
            /**
             * Format: int64
             * @description Entries of the journal, wanted or not
             */
            behind: number;
            /**
             * Format: int64
             * @description The age of the first of them
             */
            lag_ms: number;
            failure: string | null;
        };
        SubscriberList: {
            items: components["schemas"]["Subscriber"][];
        };
        Difference: {
            /** @enum {string} */
            kind: "stranded_units" | "phantom_units" | "overdue_hold" | "unbalanced_level" | "stale_mirror";
            sku: components["schemas"]["NameOrNull"];
            warehouse: components["schemas"]["NameOrNull"];
            reservation: components["schemas"]["NameOrNull"];
            detail: string;
            repaired: boolean;
        };
        /**
         * @example {
         *       "finished_at": "2026-06-18T00:01:00.000Z",
         *       "checked": 12,
         *       "differences": [],
         *       "repaired": 0,
         *       "stored": true
         *     }
         */
        Reconciliation: {
            /** @description False if the ledger would not take it, so that only this node knows it */
            stored: boolean;
            finished_at: components["schemas"]["Time"];
            /** Format: int64 */
            checked: number;
            differences: components["schemas"]["Difference"][];
            /** Format: int64 */
            repaired: number;
        };
        Cluster: {
            /** @description By the ledger's clock */
            now: components["schemas"]["Time"];
            /** @description Whether this node can sell */
            ready: boolean;
            /** @description The nodes that were told to stop in the last hour, and have not come back */
            stopped: {
                name: string;
                at: components["schemas"]["Time"];
            }[];
            nodes: {
                name: string;
                alive: boolean;
                partitions: number;
                buckets: number;
            }[];
        };
        /**
         * @example {
         *       "name": "shop",
         *       "role": "seller",
         *       "channel": "web"
         *     }
         */
        Key: {
            name: components["schemas"]["NameOrNull"];
            /** @enum {string} */
            role: "reader" | "seller" | "warehouse" | "admin" | "shop";
            channel: components["schemas"]["NameOrNull"];
        };
        Archive: {
            closed_before: components["schemas"]["TimeOrNull"];
            /**
             * Format: int64
             * @description The journal's last position before that time
             */
            closed: number;
            /**
             * Format: int64
             * @description The journal up to here has left the ledger, but for open reservations
             */
            archived: number;
            /** @description Whether all has left that may */
            complete: boolean;
        };
        BalancePage: {
            items: {
                sku: components["schemas"]["Name"];
                warehouse: components["schemas"]["Name"];
                on_hand: components["schemas"]["Units"];
                cart: components["schemas"]["Units"];
                ordered: components["schemas"]["Units"];
                paid: components["schemas"]["Units"];
            }[];
            next: components["schemas"]["Next"];
            /**
             * Format: int64
             * @description They are as of this position
             */
            archived: number;
        };
        Probe: {
            /** @enum {string} */
            status: "alive" | "ready";
        };
    };
    responses: {
        /** @description The reservation as it stands */
        Reservation: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Reservation"];
            };
        };
        /** @description A page */
        ReservationPage: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["ReservationPage"];
            };
        };
        /** @description The SKU's stock */
        Stock: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Stock"];
            };
        };
        /** @description The definition */
        Warehouse: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["WarehouseDefinition"];
            };
        };
        /** @description The kit */
        Kit: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Kit"];
            };
        };
        /** @description The sale */
        Sale: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Sale"];
            };
        };
        /** @description The pass */
        Reconciliation: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Reconciliation"];
            };
        };
        /** @description It is so */
        Probe: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Probe"];
            };
        };
        /** @description `unknown_sku`, `unknown_reservation`, `unknown_warehouse` or `not_found` */
        Unknown: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 404,
                 *       "code": "unknown_sku",
                 *       "detail": "there is no SKU 'MGU'"
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The stock (`sold_out`, `not_on_hand`, `over_allocated`), the reservation (`expired`, `cancelled`, `refund_due`, `waiting`, `wrong_state`, `too_many`) or a sale (`sale_not_open`, `sale_closed`, `limit_reached`) does not allow it */
        Refused: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "status": 409,
                 *       "code": "sold_out",
                 *       "detail": "'MUG': 9 requested, 8 sellable",
                 *       "short": [
                 *         {
                 *           "sku": "MUG",
                 *           "requested": 9,
                 *           "sellable": 8
                 *         }
                 *       ]
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description How far it has come */
        Archive: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Archive"];
            };
        };
        /** @description `archived`: the id was used, and its history has left the ledger. `cursor_lost`: so has the page, or the ledger was restored to a time before it. */
        Gone: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description `id_reused`: the id belongs to a different request */
        IdReused: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description After `rate_limited` or `busy`, this attempt changed nothing. After `unknown_outcome`, it may have. */
        TryAgain: {
            headers: {
                /** @description Seconds */
                "Retry-After": number;
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description What any call may get: 400 or 415 `invalid`, 401 `unauthorized`, 403 `forbidden`, 413 `too_large`, and 503 `busy` or `unknown_outcome` */
        Error: {
            headers: {
                /** @description Seconds, with a 503 */
                "Retry-After"?: number;
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
    };
    parameters: {
        /** @description The reservation's id */
        Id: components["schemas"]["Name"];
        /** @description Quoted or bare, it stands in for a missing `id` in the body */
        IdempotencyKey: string;
        Sku: components["schemas"]["Name"];
        SkuFilter: components["schemas"]["Name"];
        /** @description Whose `sellable` to give */
        Channel: components["schemas"]["Name"];
        /** @description Counts only these */
        Warehouses: components["schemas"]["Name"][];
        DefinitionName: components["schemas"]["Name"];
        DeletionId: components["schemas"]["DefinitionId"];
        /** @description The last page's `next` */
        After: string;
        /** @description The last page's `next` */
        Before: string;
        /** @description 100 by default. More than 1,000 is cut to that. */
        Limit: number;
        /** @description The same in each try of one message */
        WebhookId: string;
        /** @description Unix time in seconds, within five minutes of now */
        WebhookTimestamp: string;
        /** @description By Standard Webhooks: `v1,` and the base64 HMAC-SHA256 of `ID.TIMESTAMP.BODY` */
        WebhookSignature: string;
    };
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type Name = components['schemas']['Name'];
export type NameOrNull = components['schemas']['NameOrNull'];
export type RequestId = components['schemas']['RequestId'];
export type DefinitionId = components['schemas']['DefinitionId'];
export type Revision = components['schemas']['Revision'];
export type Quantity = components['schemas']['Quantity'];
export type Units = components['schemas']['Units'];
export type Ttl = components['schemas']['Ttl'];
export type Time = components['schemas']['Time'];
export type TimeOrNull = components['schemas']['TimeOrNull'];
export type Next = components['schemas']['Next'];
export type State = components['schemas']['State'];
export type Account = components['schemas']['Account'];
export type Cause = components['schemas']['Cause'];
export type Code = components['schemas']['Code'];
export type Refusal = components['schemas']['Refusal'];
export type Problem = components['schemas']['Problem'];
export type Shortage = components['schemas']['Shortage'];
export type Line = components['schemas']['Line'];
export type Lines = components['schemas']['Lines'];
export type Sourcing = components['schemas']['Sourcing'];
export type ReserveRequest = components['schemas']['ReserveRequest'];
export type CartRequest = components['schemas']['CartRequest'];
export type OrderRequest = components['schemas']['OrderRequest'];
export type ExtendRequest = components['schemas']['ExtendRequest'];
export type EditRequest = components['schemas']['EditRequest'];
export type ShipRequest = components['schemas']['ShipRequest'];
export type UnshipRequest = components['schemas']['UnshipRequest'];
export type CancelRequest = components['schemas']['CancelRequest'];
export type ReturnRequest = components['schemas']['ReturnRequest'];
export type Notice = components['schemas']['Notice'];
export type Reservation = components['schemas']['Reservation'];
export type OrderedKit = components['schemas']['OrderedKit'];
export type ReservationLine = components['schemas']['ReservationLine'];
export type ReservationPage = components['schemas']['ReservationPage'];
export type Warehouse = components['schemas']['Warehouse'];
export type AdjustmentRequest = components['schemas']['AdjustmentRequest'];
export type Count = components['schemas']['Count'];
export type CountRequest = components['schemas']['CountRequest'];
export type CountBatchRequest = components['schemas']['CountBatchRequest'];
export type CountEffect = components['schemas']['CountEffect'];
export type CountResults = components['schemas']['CountResults'];
export type TransferRequest = components['schemas']['TransferRequest'];
export type DeliveryRequest = components['schemas']['DeliveryRequest'];
export type Delivery = components['schemas']['Delivery'];
export type DeliveryList = components['schemas']['DeliveryList'];
export type QuotaMoveRequest = components['schemas']['QuotaMoveRequest'];
export type Quota = components['schemas']['Quota'];
export type PolicyRequest = components['schemas']['PolicyRequest'];
export type Policies = components['schemas']['Policies'];
export type WarehousePolicy = components['schemas']['WarehousePolicy'];
export type Figures = components['schemas']['Figures'];
export type WarehouseStock = components['schemas']['WarehouseStock'];
export type Stock = components['schemas']['Stock'];
export type StockPage = components['schemas']['StockPage'];
export type Shortfall = components['schemas']['Shortfall'];
export type ShortfallPage = components['schemas']['ShortfallPage'];
export type Movement = components['schemas']['Movement'];
export type MovementPage = components['schemas']['MovementPage'];
export type History = components['schemas']['History'];
export type PastCall = components['schemas']['PastCall'];
export type Outcomes = components['schemas']['Outcomes'];
export type Activity = components['schemas']['Activity'];
export type Availability = components['schemas']['Availability'];
export type AvailabilityList = components['schemas']['AvailabilityList'];
export type AvailabilityPage = components['schemas']['AvailabilityPage'];
export type WarehouseRules = components['schemas']['WarehouseRules'];
export type WarehouseRequest = components['schemas']['WarehouseRequest'];
export type WarehouseDefinition = components['schemas']['WarehouseDefinition'];
export type WarehousePage = components['schemas']['WarehousePage'];
export type Component = components['schemas']['Component'];
export type Components = components['schemas']['Components'];
export type KitRequest = components['schemas']['KitRequest'];
export type Kit = components['schemas']['Kit'];
export type KitPage = components['schemas']['KitPage'];
export type Window = components['schemas']['Window'];
export type SaleRules = components['schemas']['SaleRules'];
export type SaleRequest = components['schemas']['SaleRequest'];
export type Sale = components['schemas']['Sale'];
export type SalePage = components['schemas']['SalePage'];
export type Envelope = components['schemas']['Envelope'];
export type ReservationEvent = components['schemas']['ReservationEvent'];
export type AdjustmentEvent = components['schemas']['AdjustmentEvent'];
export type CountEvent = components['schemas']['CountEvent'];
export type TransferEvent = components['schemas']['TransferEvent'];
export type PolicyEvent = components['schemas']['PolicyEvent'];
export type QuotaMoveEvent = components['schemas']['QuotaMoveEvent'];
export type DeliveryEvent = components['schemas']['DeliveryEvent'];
export type SignalEvent = components['schemas']['SignalEvent'];
export type DefinitionChange = components['schemas']['DefinitionChange'];
export type WarehouseEvent = components['schemas']['WarehouseEvent'];
export type KitEvent = components['schemas']['KitEvent'];
export type SaleEvent = components['schemas']['SaleEvent'];
export type Event = components['schemas']['Event'];
export type EventPage = components['schemas']['EventPage'];
export type ReservationEventPage = components['schemas']['ReservationEventPage'];
export type Subscriber = components['schemas']['Subscriber'];
export type SubscriberList = components['schemas']['SubscriberList'];
export type Difference = components['schemas']['Difference'];
export type Reconciliation = components['schemas']['Reconciliation'];
export type Cluster = components['schemas']['Cluster'];
export type Key = components['schemas']['Key'];
export type Archive = components['schemas']['Archive'];
export type BalancePage = components['schemas']['BalancePage'];
export type Probe = components['schemas']['Probe'];
export type ResponseReservation = components['responses']['Reservation'];
export type ResponseReservationPage = components['responses']['ReservationPage'];
export type ResponseStock = components['responses']['Stock'];
export type ResponseWarehouse = components['responses']['Warehouse'];
export type ResponseKit = components['responses']['Kit'];
export type ResponseSale = components['responses']['Sale'];
export type ResponseReconciliation = components['responses']['Reconciliation'];
export type ResponseProbe = components['responses']['Probe'];
export type ResponseUnknown = components['responses']['Unknown'];
export type ResponseRefused = components['responses']['Refused'];
export type ResponseArchive = components['responses']['Archive'];
export type ResponseGone = components['responses']['Gone'];
export type ResponseIdReused = components['responses']['IdReused'];
export type ResponseTryAgain = components['responses']['TryAgain'];
export type ResponseError = components['responses']['Error'];
export type ParameterId = components['parameters']['Id'];
export type ParameterIdempotencyKey = components['parameters']['IdempotencyKey'];
export type ParameterSku = components['parameters']['Sku'];
export type ParameterSkuFilter = components['parameters']['SkuFilter'];
export type ParameterChannel = components['parameters']['Channel'];
export type ParameterWarehouses = components['parameters']['Warehouses'];
export type ParameterDefinitionName = components['parameters']['DefinitionName'];
export type ParameterDeletionId = components['parameters']['DeletionId'];
export type ParameterAfter = components['parameters']['After'];
export type ParameterBefore = components['parameters']['Before'];
export type ParameterLimit = components['parameters']['Limit'];
export type ParameterWebhookId = components['parameters']['WebhookId'];
export type ParameterWebhookTimestamp = components['parameters']['WebhookTimestamp'];
export type ParameterWebhookSignature = components['parameters']['WebhookSignature'];
export type $defs = Record<string, never>;
export interface operations {
    listReservations: {
        parameters: {
            query?: {
                sku?: components["parameters"]["SkuFilter"];
                customer?: components["schemas"]["Name"];
                state?: components["schemas"]["State"][];
                /** @description Keeps those with a line there */
                warehouse?: components["schemas"]["Name"];
                channel?: components["schemas"]["Name"];
                /** @description `after` then leads to older ones */
                newest_first?: boolean;
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["ReservationPage"];
            404: components["responses"]["Unknown"];
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    reserve: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReserveRequest"];
            };
        };
        responses: {
            /** @description A repeat: the reservation as it stands */
            200: components["responses"]["Reservation"];
            /** @description The new reservation */
            201: {
                headers: {
                    Location: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            429: components["responses"]["TryAgain"];
            503: components["responses"]["TryAgain"];
            default: components["responses"]["Error"];
        };
    };
    readReservation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Reservation"];
            404: components["responses"]["Unknown"];
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    putCart: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CartRequest"];
            };
        };
        responses: {
            /** @description The changed cart, or after an old or repeated `revision`, the reservation as it stands */
            200: components["responses"]["Reservation"];
            /** @description The new cart */
            201: {
                headers: {
                    Location: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            429: components["responses"]["TryAgain"];
            503: components["responses"]["TryAgain"];
            default: components["responses"]["Error"];
        };
    };
    listReservationEvents: {
        parameters: {
            query?: {
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReservationEventPage"];
                };
            };
            404: components["responses"]["Unknown"];
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    order: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["OrderRequest"];
            };
        };
        responses: {
            200: components["responses"]["Reservation"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    pay: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Reservation"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    ship: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ShipRequest"];
            };
        };
        responses: {
            200: components["responses"]["Reservation"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    unship: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["UnshipRequest"];
            };
        };
        responses: {
            200: components["responses"]["Reservation"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    cancel: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["CancelRequest"];
            };
        };
        responses: {
            200: components["responses"]["Reservation"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    returnGoods: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReturnRequest"];
            };
        };
        responses: {
            200: components["responses"]["Reservation"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    edit: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EditRequest"];
            };
        };
        responses: {
            200: components["responses"]["Reservation"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    extend: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The reservation's id */
                id: components["parameters"]["Id"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ExtendRequest"];
            };
        };
        responses: {
            200: components["responses"]["Reservation"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    readStock: {
        parameters: {
            query?: {
                /** @description With exactly one, the answer is that SKU. With none or several it is a page, without the unknown ones. A kit alone is `invalid`. */
                sku?: components["schemas"]["Name"][];
                /** @description Keeps the SKUs that contain this, in any ASCII case. Not with `sku`. */
                search?: components["schemas"]["Name"];
                /** @description Keeps the SKUs with a stock that is at or below its `low_at`, or has a shortfall. Not with `sku`. */
                only?: "low" | "short";
                /** @description Counts only these */
                warehouse?: components["parameters"]["Warehouses"];
                /** @description Whose `sellable` to give */
                channel?: components["parameters"]["Channel"];
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The SKU, or a page in SKU order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Stock"] | components["schemas"]["StockPage"];
                };
            };
            404: components["responses"]["Unknown"];
            default: components["responses"]["Error"];
        };
    };
    adjustStock: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AdjustmentRequest"];
            };
        };
        responses: {
            200: components["responses"]["Stock"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    countStock: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CountRequest"];
            };
        };
        responses: {
            200: components["responses"]["Stock"];
            404: components["responses"]["Unknown"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    countBatch: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CountBatchRequest"];
            };
        };
        responses: {
            /** @description What became of each count, in order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CountResults"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    transferStock: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TransferRequest"];
            };
        };
        responses: {
            200: components["responses"]["Stock"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    listDeliveries: {
        parameters: {
            query?: {
                sku?: components["parameters"]["SkuFilter"];
                /** @description Keeps those whose date has passed. Not with `sku`. */
                overdue?: boolean;
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description By SKU, and then by date, undated last */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeliveryList"];
                };
            };
            404: components["responses"]["Unknown"];
            default: components["responses"]["Error"];
        };
    };
    setDelivery: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeliveryRequest"];
            };
        };
        responses: {
            200: components["responses"]["Stock"];
            404: components["responses"]["Unknown"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    readPolicies: {
        parameters: {
            query: {
                sku: components["parameters"]["Sku"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The policy in each warehouse */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Policies"];
                };
            };
            404: components["responses"]["Unknown"];
            default: components["responses"]["Error"];
        };
    };
    setPolicy: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PolicyRequest"];
            };
        };
        responses: {
            200: components["responses"]["Stock"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    moveQuota: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["QuotaMoveRequest"];
            };
        };
        responses: {
            200: components["responses"]["Stock"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    listShortfalls: {
        parameters: {
            query?: {
                sku?: components["parameters"]["SkuFilter"];
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ShortfallPage"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    readHistory: {
        parameters: {
            query: {
                sku: components["parameters"]["Sku"];
                /** @description The last page's `next` */
                before?: components["parameters"]["Before"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
                /** @description Adds `calls` and `policies` */
                calls?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Both, as of one moment */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["History"];
                };
            };
            404: components["responses"]["Unknown"];
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    listHolders: {
        parameters: {
            query: {
                sku: components["parameters"]["Sku"];
                /** @description The last page's `next` */
                before?: components["parameters"]["Before"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["ReservationPage"];
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    readActivity: {
        parameters: {
            query: {
                /** @description Several are counted together, and a request for more than one of them counts once */
                sku: components["schemas"]["Name"] | components["schemas"]["Name"][];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The counts */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Activity"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    listMovements: {
        parameters: {
            query?: {
                sku?: components["parameters"]["SkuFilter"];
                reservation?: components["schemas"]["Name"];
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MovementPage"];
                };
            };
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    readAvailability: {
        parameters: {
            query: {
                sku: components["schemas"]["Name"][];
                /** @description Whose `sellable` to give */
                channel?: components["parameters"]["Channel"];
                /** @description Counts only these */
                warehouse?: components["parameters"]["Warehouses"];
                /** @description Also counts what deliveries offer */
                preorder?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description In the order asked, without unknown SKUs */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AvailabilityList"];
                };
            };
            404: components["responses"]["Unknown"];
            default: components["responses"]["Error"];
        };
    };
    listAvailabilityChanges: {
        parameters: {
            query?: {
                /** @description Whose `sellable` to give */
                channel?: components["parameters"]["Channel"];
                /** @description Counts only these */
                warehouse?: components["parameters"]["Warehouses"];
                /** @description How long to wait if there is no change yet. More than a minute is cut to that. */
                wait_ms?: number;
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page, with each SKU once */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AvailabilityPage"];
                };
            };
            404: components["responses"]["Unknown"];
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    listWarehouses: {
        parameters: {
            query?: {
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WarehousePage"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    readWarehouse: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Warehouse"];
            404: components["responses"]["Unknown"];
            default: components["responses"]["Error"];
        };
    };
    putWarehouse: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["WarehouseRequest"];
            };
        };
        responses: {
            200: components["responses"]["Warehouse"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    deleteWarehouse: {
        parameters: {
            query?: {
                id?: components["parameters"]["DeletionId"];
            };
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Warehouse"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    listKits: {
        parameters: {
            query?: {
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KitPage"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    readKit: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Kit"];
            404: components["responses"]["Unknown"];
            default: components["responses"]["Error"];
        };
    };
    putKit: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["KitRequest"];
            };
        };
        responses: {
            200: components["responses"]["Kit"];
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    deleteKit: {
        parameters: {
            query?: {
                id?: components["parameters"]["DeletionId"];
            };
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Kit"];
            404: components["responses"]["Unknown"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    listSales: {
        parameters: {
            query?: {
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SalePage"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    readSale: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Sale"];
            404: components["responses"]["Unknown"];
            default: components["responses"]["Error"];
        };
    };
    putSale: {
        parameters: {
            query?: never;
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SaleRequest"];
            };
        };
        responses: {
            200: components["responses"]["Sale"];
            404: components["responses"]["Unknown"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    deleteSale: {
        parameters: {
            query?: {
                id?: components["parameters"]["DeletionId"];
            };
            header?: {
                /** @description Quoted or bare, it stands in for a missing `id` in the body */
                "Idempotency-Key"?: components["parameters"]["IdempotencyKey"];
            };
            path: {
                name: components["parameters"]["DefinitionName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Sale"];
            404: components["responses"]["Unknown"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    listEvents: {
        parameters: {
            query?: {
                /** @description A page's `next`, an event's `id`, or `now` */
                after?: string;
                /** @description Keeps the events whose `subject` begins so. The others count against `limit`. */
                subject_prefix?: components["schemas"]["Name"];
                /** @description How long to wait if there is no event yet. More than a minute is cut to that. */
                wait_ms?: number;
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page, whose `next` is good on any node */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventPage"];
                };
            };
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    listSubscribers: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description As of the last second */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SubscriberList"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    sendCallback: {
        parameters: {
            query?: never;
            header: {
                /** @description The same in each try of one message */
                "webhook-id": components["parameters"]["WebhookId"];
                /** @description Unix time in seconds, within five minutes of now */
                "webhook-timestamp": components["parameters"]["WebhookTimestamp"];
                /** @description By Standard Webhooks: `v1,` and the base64 HMAC-SHA256 of `ID.TIMESTAMP.BODY` */
                "webhook-signature": components["parameters"]["WebhookSignature"];
            };
            path: {
                /** @description A callback in the node's settings */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Notice"];
            };
        };
        responses: {
            200: components["responses"]["Reservation"];
            /** @description Nothing was paid or shipped, and sending it again would not help */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @enum {string} */
                        outcome: "ignored" | "refund_due";
                        detail: string;
                    };
                };
            };
            404: components["responses"]["Unknown"];
            409: components["responses"]["Refused"];
            410: components["responses"]["Gone"];
            422: components["responses"]["IdReused"];
            default: components["responses"]["Error"];
        };
    };
    readArchive: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Archive"];
            default: components["responses"]["Error"];
        };
    };
    listBalances: {
        parameters: {
            query?: {
                sku?: components["parameters"]["SkuFilter"];
                /** @description The last page's `next` */
                after?: components["parameters"]["After"];
                /** @description 100 by default. More than 1,000 is cut to that. */
                limit?: components["parameters"]["Limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of whole SKUs, in their order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BalancePage"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    closeBooks: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    before: components["schemas"]["Time"];
                };
            };
        };
        responses: {
            200: components["responses"]["Archive"];
            409: components["responses"]["Refused"];
            default: components["responses"]["Error"];
        };
    };
    readSlice: {
        parameters: {
            query?: {
                /** @description The last slice's `last`, or else `archived` */
                after?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is empty at the end of what is closed */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** Format: int64 */
                        last: number;
                        entries: string;
                    };
                };
            };
            410: components["responses"]["Gone"];
            default: components["responses"]["Error"];
        };
    };
    removeSlice: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    /**
                     * Format: int64
                     * @description The slice's `last`
                     */
                    until: number;
                    /** @description Of the slice's bytes, as the archive's files have it */
                    checksum?: string;
                };
            };
        };
        responses: {
            200: components["responses"]["Archive"];
            409: components["responses"]["Refused"];
            default: components["responses"]["Error"];
        };
    };
    readReconciliation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Reconciliation"];
            404: components["responses"]["Unknown"];
            default: components["responses"]["Error"];
        };
    };
    reconcile: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Reconciliation"];
            default: components["responses"]["Error"];
        };
    };
    readCluster: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description As this node last read them */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Cluster"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    readKey: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description On a node without keys, a nameless admin */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Key"];
                };
            };
            default: components["responses"]["Error"];
        };
    };
    checkHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Probe"];
            default: components["responses"]["Error"];
        };
    };
    checkReadiness: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: components["responses"]["Probe"];
            503: components["responses"]["TryAgain"];
            default: components["responses"]["Error"];
        };
    };
    readMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Prometheus's text format */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            default: components["responses"]["Error"];
        };
    };
    readOpenApi: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OpenAPI 3.1 */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
            default: components["responses"]["Error"];
        };
    };
    openConsole: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Its page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/html": string;
                };
            };
            default: components["responses"]["Error"];
        };
    };
    readConsoleFile: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                file: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The file */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/html": string;
                    "text/css": string;
                    "text/javascript": string;
                    "image/svg+xml": string;
                };
            };
            404: components["responses"]["Unknown"];
            default: components["responses"]["Error"];
        };
    };
    receiveEvent: {
        parameters: {
            query?: never;
            header: {
                /** @description The same in each try of one message */
                "webhook-id": components["parameters"]["WebhookId"];
                /** @description Unix time in seconds, within five minutes of now */
                "webhook-timestamp": components["parameters"]["WebhookTimestamp"];
                /** @description By Standard Webhooks: `v1,` and the base64 HMAC-SHA256 of `ID.TIMESTAMP.BODY` */
                "webhook-signature": components["parameters"]["WebhookSignature"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Event"];
                "application/cloudevents+json": components["schemas"]["Event"];
            };
        };
        responses: {
            /** @description Delivered */
            "2XX": {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description It is posted again, after `Retry-After` if that is given */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
}
