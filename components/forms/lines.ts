import type { Failure } from "@/lib/views/api/schemas";

/** The body of a reply that may come after lines of progress, each of which goes to `onLine`. */
export async function followLines<Line extends object, Body>(
  response: Response,
  onLine: (line: Line) => void,
): Promise<Body | Failure> {
  if (!response.ok || !response.body) return (await response.json()) as Failure;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines.map((text) => JSON.parse(text) as Line | { body: Body | Failure })) {
      if ("body" in line) return line.body;
      onLine(line);
    }
  }
  throw new Error("The reply ended early");
}
