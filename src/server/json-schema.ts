// Parts of JSON Schemas, for the routes that follow another product's API.
export const text = { type: 'string' };
export const textOrNull = { type: ['string', 'null'] };
export const urlText = { type: 'string', maxLength: 8192 };
export const flag = { type: 'boolean' };
export const integer = { type: 'integer' };
export const anyObject = { type: 'object', additionalProperties: true };

export function object(properties: object, required: string[] = []): object {
  return { type: 'object', properties, required };
}

export function listOf(items: object): object {
  return { type: 'array', items };
}
