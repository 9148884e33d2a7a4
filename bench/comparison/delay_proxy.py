"""A proxy on loopback that makes a server seem far away, by holding back its traffic in both directions."""

import asyncio
import contextlib
import selectors
import sys
from collections import deque
from collections.abc import Iterator

from processes import started, unused_ports

READ_BYTES_MAX = 1 << 20


@contextlib.contextmanager
def serving(server_port: int, round_trip_ms: float) -> Iterator[int]:
    """Yields the port that stands for the server's."""
    [port] = unused_ports(1)
    with started([sys.executable, "-B", __file__, port, server_port, round_trip_ms]) as proxy:
        proxy.wait_until(lambda: "Listening" in proxy.output(), "the proxy is ready")
        yield port


async def forward(source: asyncio.StreamReader, target: asyncio.StreamWriter, delay_s: float) -> None:
    """Reads on while earlier bytes are held, so that the delay does not limit the bandwidth."""
    held = deque[bytes]()  # Timers that fall due together may fire in any order.
    with contextlib.closing(target), contextlib.suppress(ConnectionError):
        while chunk := await source.read(READ_BYTES_MAX):
            held.append(chunk)
            asyncio.get_running_loop().call_later(delay_s, lambda: target.write(held.popleft()))
        await asyncio.sleep(delay_s)


async def listen(port: int, server_port: int, delay_s: float) -> None:
    async def join(from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server_port)
        await asyncio.gather(forward(from_client, to_server, delay_s),
                             forward(from_server, to_client, delay_s))

    listener = await asyncio.start_server(join, "127.0.0.1", port)
    print("Listening", flush=True)
    await listener.serve_forever()


if __name__ == "__main__":
    # The default, epoll, would round each delay up to whole milliseconds.
    loop = asyncio.SelectorEventLoop(selectors.SelectSelector())
    loop.run_until_complete(listen(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]) / 2 / 1000))
