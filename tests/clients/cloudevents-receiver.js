// Receives webhooks with the CloudEvents SDK. Prints its port, and then a line for each event.

import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

import { HTTP } from 'cloudevents';

const server = createServer(async (request, response) => {
  const event = HTTP.toEvent({ headers: request.headers, body: await text(request) });
  event.validate();
  console.log(JSON.stringify(event));
  response.end();
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
