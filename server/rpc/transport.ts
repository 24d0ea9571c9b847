import type { Socket } from "node:net";
import {
  createMessageConnection,
  type DataCallback,
  type Disposable,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import { LIMITS } from "../../shared/limits.ts";
import { endOf, SocketReader, SocketWriter } from "../../shared/socket-messages.ts";

const HEADER_ALLOWANCE = 1024 * 1024;
const MOST_UNREAD_BYTES = 2 * LIMITS.messageBytes;

/** The library's reader has no size limit, so this one counts the bytes since the last whole message. */
class LimitedReader extends SocketReader {
  private pendingBytes = 0;

  constructor(socket: Socket) {
    super(socket);
    this.onError(() => socket.destroy());
    socket.on("data", (chunk) => {
      this.pendingBytes += chunk.length;
      if (this.pendingBytes > LIMITS.messageBytes + HEADER_ALLOWANCE) socket.destroy();
    });
  }

  override listen(callback: DataCallback): Disposable {
    return super.listen((message) => {
      this.pendingBytes = 0;
      callback(message);
    });
  }
}

/** A connection whose end, however abrupt, ends nothing else. */
export function connectionOver(socket: Socket): MessageConnection {
  const connection = createMessageConnection(new LimitedReader(socket), new SocketWriter(socket, MOST_UNREAD_BYTES));
  void endOf(socket).then(() => connection.dispose());
  return connection;
}
