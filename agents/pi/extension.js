// Loaded with `pi -e`, so that it affects one process and none of the person's own configuration.
import { readFileSync } from "node:fs";

// Pi expands $NAME and runs a leading !command in configured values. Ours are literal.
const literal = (value) => value.replace(/\$|^!/g, (sign) => "$" + sign);

export default function (pi) {
  const { instructions, servers, endpoint } = JSON.parse(readFileSync(process.env.OMACREW_PI_LAUNCH, "utf8"));

  // A section of our own, because --append-system-prompt would replace the person's APPEND_SYSTEM.md.
  pi.on("before_agent_start", (event) => {
    event.systemPromptOptions.sections.omacrew = instructions;
  });

  for (const { name, command, args, env } of servers ?? []) {
    pi.registerMcpServer(name, {
      command,
      args: args ?? [],
      env: Object.fromEntries(Object.entries(env ?? {}).map(([key, value]) => [key, literal(value)])),
      exposure: "direct", // otherwise the model gets one scripting tool in place of ours
      timeout: 600,
    });
  }

  if (endpoint.url) {
    pi.registerProvider("endpoint", {
      baseUrl: endpoint.url,
      apiKey: literal(endpoint.key || "none"),
      api: "openai-completions",
      models: [
        {
          id: endpoint.model,
          name: endpoint.model,
          reasoning: false,
          input: endpoint.text_only ? ["text"] : ["text", "image"],
          cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
          contextWindow: 128000,
          maxTokens: 16384,
        },
      ],
    });
  }
}
