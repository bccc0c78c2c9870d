import { isObject } from '../../../../events/json.ts';

/** An argument of a tool. For one inside a list or an object, `path` is dotted, as in `entities.name`. */
export type ToolField = { path: string; name: string; required: boolean; isList: boolean };

/** A tool's arguments, down to the second level. */
export function fieldsOf(schema: unknown, prefix = '', insideList = false): ToolField[] {
  const { properties = {}, required = [] } = Object(schema);
  return Object.entries(isObject(properties) ? properties : {}).flatMap(([name, property]) => {
    const { type, items } = Object(property);
    const isList = insideList || type === 'array';
    const inner = prefix === '' ? fieldsOf(type === 'array' ? items : property, `${name}.`, isList) : [];
    const isRequired = Array.isArray(required) && required.includes(name);
    return inner.length > 0 ? inner : { path: prefix + name, name, required: isRequired, isList };
  });
}
