// JSON-RPC messages on a socket.
import type { Socket } from "node:net";
import { AbstractMessageWriter, type Message, type MessageWriter, SocketMessageReader } from "vscode-jsonrpc/node";

/** The library's reader keeps a timer going for as long as a message is unfinished, even after the socket has closed. */
export class SocketReader extends SocketMessageReader {
  constructor(socket: Socket) {
    super(socket);
    this.partialMessageTimeout = 0;
  }
}

/** Settles when the socket has closed. An error closes it, and ends nothing else. */
export function endOf(socket: Socket): Promise<void> {
  socket.on("error", () => socket.destroy());
  return new Promise((resolve) => socket.once("close", () => resolve()));
}

/**
 * Sends a message at once, in one write. The library's writer takes several event loop passes, so a request
 * would wait for whatever its sender does next, such as loading the terminal UI.
 */
export class SocketWriter extends AbstractMessageWriter implements MessageWriter {
  /** A peer that lets more than `mostUnreadBytes` pile up is not reading, and loses its connection. */
  constructor(
    private readonly socket: Socket,
    private readonly mostUnreadBytes = Number.POSITIVE_INFINITY,
  ) {
    super();
  }

  async write(message: Message): Promise<void> {
    if (this.socket.writableLength > this.mostUnreadBytes) this.socket.destroy();
    if (this.socket.destroyed) return;
    const body = JSON.stringify(message);
    this.socket.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  end(): void {
    this.socket.end();
  }
}
