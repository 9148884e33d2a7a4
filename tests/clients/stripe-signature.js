// stripe-signature.js SECRET TIMESTAMP BODY: prints the header that Stripe's own library makes and accepts.

import Stripe from 'stripe';

const [secret, timestamp, payload] = process.argv.slice(2);
const header = Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp: Number(timestamp) });
Stripe.webhooks.constructEvent(payload, header, secret, Infinity);
console.log(header);
