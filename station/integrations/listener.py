"""Connection handling for both servers: peer allowlist, connection limit and rate limit."""

import asyncio
import errno
import logging
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from calibration.message import Message
from station.common.errors import StationError
from station.integrations.settings import ServerSettings
from station.integrations.status import IntegrationHealth, IntegrationStatus

MAX_CONNECTIONS = 16
MAX_REQUESTS_PER_SECOND = 1000  # per connection; a faster peer is throttled
IDLE_TIMEOUT_S = 5  # an idle connection can then be evicted if its slot is needed
REJECTED_PEER_DISPLAY_S = 60
log = logging.getLogger(__name__)


class Connection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, peer: str) -> None:
        self.reader, self.writer, self.peer = reader, writer, peer
        self.has_valid_request = False
        self.is_awaiting_reply = False
        self.last_request_time = time.monotonic()
        self._next_request_time = 0.0

    async def throttle_request(self) -> None:
        """Sleep as needed to enforce MAX_REQUESTS_PER_SECOND, allowing a burst of 0.1 s. Call before each request."""
        self.last_request_time = time.monotonic()
        self._next_request_time = (
            max(self._next_request_time, self.last_request_time - 0.1) + 1 / MAX_REQUESTS_PER_SECOND
        )
        await asyncio.sleep(self._next_request_time - self.last_request_time)

    async def send_bytes(self, data: bytes) -> None:
        self.writer.write(data)
        await self.writer.drain()  # backpressure on a peer that does not read its replies


class Listener:
    """A server socket and its connections. Call `open` before any other method."""

    def __init__(self, settings: ServerSettings, handle_connection: Callable[[Connection], Awaitable[None]]) -> None:
        self.settings = settings
        self._handle_connection = handle_connection
        self._connections: list[Connection] = []
        self._rejected_peer, self._rejection_time = "", -float("inf")

    async def open(self) -> None:
        self._server = await asyncio.start_server(self._serve_connection, sock=bind_server_socket(self.settings))

    def close(self) -> None:
        self._server.close()
        for connection in self._connections:
            connection.writer.transport.abort()

    @property
    def status(self) -> IntegrationStatus:
        address, port = self._server.sockets[0].getsockname()[:2]
        if peers := ", ".join(
            sorted({connection.peer for connection in self._connections if connection.has_valid_request})
        ):
            return IntegrationStatus(
                IntegrationHealth.WORKING, Message(t"Listening on {address}, port {port}. Connected: {peers}."), port
            )
        if time.monotonic() - self._rejection_time < REJECTED_PEER_DISPLAY_S:
            message = Message(t"{self._rejected_peer} was rejected. If it should connect, add it to the peers.")
            return IntegrationStatus(IntegrationHealth.ERROR, message, port)
        return IntegrationStatus(
            IntegrationHealth.WAITING, Message(t"Listening on {address}, port {port}. Nothing is connected."), port
        )

    async def _serve_connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer = (writer.get_extra_info("peername") or [None])[0]  # None if the peer has disconnected
        if peer is None or not self._check_peer(peer) or not self._free_connection_slot():
            writer.transport.abort()
            return
        connection = Connection(reader, writer, peer)
        self._connections.append(connection)
        try:
            peer_socket = writer.get_extra_info("socket")
            peer_socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            peer_socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            await self._handle_connection(connection)
        except OSError, asyncio.IncompleteReadError, asyncio.CancelledError:
            pass  # the peer has disconnected, or the station is closing
        finally:
            writer.close()
            with suppress(ValueError):
                self._connections.remove(connection)

    def _check_peer(self, peer: str) -> bool:
        if self.settings.is_peer_allowed(peer):
            return True
        if time.monotonic() - self._rejection_time >= REJECTED_PEER_DISPLAY_S:
            log.warning("%s integration: rejected %s, which is not in peers", self.settings.title, peer)
            self._rejected_peer, self._rejection_time = peer, time.monotonic()
        return False

    def _free_connection_slot(self) -> bool:
        """Return whether a connection slot is available, evicting an idle connection if necessary.

        A disconnected cable leaves half-open connections, which must not block the PLC when it reconnects.
        """
        if len(self._connections) < MAX_CONNECTIONS:
            return True
        idle_cutoff = time.monotonic() - IDLE_TIMEOUT_S
        evictable = [
            connection
            for connection in self._connections
            if not connection.has_valid_request
            or (connection.last_request_time < idle_cutoff and not connection.is_awaiting_reply)
        ]
        if evictable:
            oldest = min(evictable, key=lambda connection: (connection.has_valid_request, connection.last_request_time))
            self._connections.remove(oldest)
            oldest.writer.transport.abort()
        return bool(evictable)


def bind_server_socket(settings: ServerSettings) -> socket.socket:
    address, port = settings.address, settings.port
    try:
        return socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        match error.errno:
            case errno.EADDRINUSE:
                message = Message(t"Another program is using port {port}. Close it, or choose another port.")
            case errno.EADDRNOTAVAIL:
                message = Message(
                    t"{address} is not an address of this computer. Check the network cable and the address."
                )
            case errno.EACCES:
                message = Message(t"Permission denied for port {port}. Choose a port above 1023.")
            case _:
                message = Message(t"Cannot listen on {address}, port {port}: {error.strerror:t}.")
        raise StationError(message) from error
