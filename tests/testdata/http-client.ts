// Opens a page through the official TypeScript client, and prints the reply or the HTTP status of the refusal.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

declare const process: { env: Record<string, string> };

const { ENDPOINT, HEADERS, PAGE } = process.env;
const client = new Client({ name: "tests", version: "1" });
try {
  await client.connect(new StreamableHTTPClientTransport(new URL(ENDPOINT), { requestInit: { headers: JSON.parse(HEADERS) } }));
  const { tools } = await client.listTools();
  const { content } = await client.callTool({ name: "browser_open", arguments: { url: PAGE } });
  console.log(tools.map((tool) => tool.name).join(), JSON.stringify(content));
} catch (error) {
  if (!(error instanceof StreamableHTTPError)) throw error;
  console.log("refused", error.code);
}
await client.close();
