// The stack from which a page makes a request.
import { isWatched, report } from "./documents";
import { observe } from "./lifetime";
import { frameAt, MAX_FRAMES, type Frame } from "./thrown";

interface CallFrame {
  filename: string;
  name: string;
  lineNumber: number;
  columnNumber: number;
  caller: CallFrame | null;
  asyncCaller: CallFrame | null;
}

declare const Components: { stack: CallFrame };

export function hearInitiators(): void {
  observe<Supports>("http-on-opening-request", (request) => {
    const { loadInfo, loadFlags, URI } = request.QueryInterface(Ci.nsIHttpChannel);
    if (!isWatched(loadInfo.innerWindowID)) return;
    const stack: Frame[] = [];
    const own = Components.stack.filename;
    for (let at = Components.stack.caller; at && stack.length < MAX_FRAMES; at = at.caller ?? at.asyncCaller) {
      if (at.filename !== own) stack.push(frameAt(at.filename, at.lineNumber, at.columnNumber, at.name));
    }
    if (stack.length) report(loadInfo.innerWindowID, "initiator", { url: URI.spec, stack, isAnonymous: !!(loadFlags & Ci.nsIRequest.LOAD_ANONYMOUS) });
  });
}
