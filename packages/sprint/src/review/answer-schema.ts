import { buildStamp, readKeyed, writeKeyed } from '@gstack/core';

/** The JSON Schema of an answer. It is cached, since loading the schema library is a fifth of a brief's time. */
export async function schemaOfAnswer(kind: 'findings' | 'document'): Promise<object> {
  const [file, key] = [`schema-${kind}`, String(buildStamp())];
  const cached = readKeyed<object>(file, key);
  if (cached) return cached;
  const schema = (await import('./answer.ts')).answerJsonSchema(kind);
  writeKeyed(file, key, schema);
  return schema;
}
