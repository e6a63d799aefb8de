// Usage: node client.mjs SERVER URL. Diagnoses a page with the official client, over stdio.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, url] = process.argv.slice(2);
const client = new Client({ name: "tests", version: "1" });
await client.connect(new StdioClientTransport({ command, env: process.env }));
const call = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const opened = await call("browser_open", { url });
const report = JSON.parse(await call("devtools_report", {}));
await call("browser_close", {});
console.log(JSON.stringify({ tools, opened, report }));
await client.close();
