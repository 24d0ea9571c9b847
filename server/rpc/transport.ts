import type { Socket } from "node:net";
import { SocketMessageReader, SocketMessageWriter } from "vscode-jsonrpc/node";
import { type Connection, createConnection, createProtocolConnection, type Logger } from "vscode-languageserver";
import { LIMITS } from "../../shared/limits.ts";

const HEADER_ALLOWANCE = 1024 * 1024;
/** A client that lets this much pile up is not reading. */
const MOST_UNREAD_BYTES = 2 * LIMITS.messageBytes;

// The library's own logger writes to the connection, which throws once a client has left mid-request.
const silent: Logger = { error() {}, warn() {}, info() {}, log() {} };

/** The library's reader has no size limit, so this one counts the bytes since the last whole message. */
class LimitedReader extends SocketMessageReader {
  private pendingBytes = 0;

  constructor(socket: Socket) {
    super(socket);
    this.partialMessageTimeout = 0;
    this.onError(() => socket.destroy());
    socket.on("data", (chunk) => {
      this.pendingBytes += chunk.length;
      if (this.pendingBytes > LIMITS.messageBytes + HEADER_ALLOWANCE) socket.destroy();
    });
  }

  override listen(callback: Parameters<SocketMessageReader["listen"]>[0]): ReturnType<SocketMessageReader["listen"]> {
    return super.listen((message) => {
      this.pendingBytes = 0;
      callback(message);
    });
  }
}

/** The library's writer queues without bound behind a client that never reads. */
class LimitedWriter extends SocketMessageWriter {
  private unreadBytes = 0;

  constructor(private readonly client: Socket) {
    super(client);
  }

  override async write(message: Parameters<SocketMessageWriter["write"]>[0]): Promise<void> {
    if (this.unreadBytes > MOST_UNREAD_BYTES) this.client.destroy();
    if (this.client.destroyed) return;
    // Measured only behind an unfinished write, so that the usual message is encoded once.
    const bytes = this.unreadBytes === 0 ? 1 : JSON.stringify(message).length;
    this.unreadBytes += bytes;
    try {
      await super.write(message);
    } catch {
      this.client.destroy();
    } finally {
      this.unreadBytes -= bytes;
    }
  }
}

/** An LSP connection whose end, however abrupt, ends nothing else. The library's defaults exit the process. */
export function connectionOver(socket: Socket): Connection {
  const connection = createConnection(
    () => createProtocolConnection(new LimitedReader(socket), new LimitedWriter(socket), silent),
    { shutdownReceived: false, initialize() {}, exit: () => socket.end() },
  );
  socket.on("error", () => socket.destroy());
  socket.on("close", () => connection.dispose());
  return connection;
}
