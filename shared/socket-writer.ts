import type { Socket } from "node:net";
import { AbstractMessageWriter, type Message, type MessageWriter } from "vscode-jsonrpc/node";

/**
 * Sends a message at once, in one write. The library's writer takes several turns of the event loop, so a request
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
