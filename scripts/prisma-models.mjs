import { readFileSync } from 'node:fs';
import { getDMMF } from '@prisma/get-dmmf';

/** @type {Record<string, string>} */
const TYPESCRIPT_TYPES = { Int: 'number', String: 'string', Bytes: 'Uint8Array' };

/** prisma/schema.prisma, as Prisma itself reads it. */
export function readDatamodel() {
  const document = getDMMF({ datamodel: readFileSync(new URL('../prisma/schema.prisma', import.meta.url), 'utf8') });
  if ('error' in document) throw document.error;
  return document.datamodel;
}

/** @returns {string} the source of lib/store/sqlite/tables.generated.ts */
export function kyselyTypes() {
  const tables = readDatamodel().models.map(({ name, fields }) => {
    const columns = fields.map((field) => {
      const type = `${TYPESCRIPT_TYPES[field.type]}${field.isRequired ? '' : ' | null'}`;
      // SQLite numbers the rows of a table whose key is one integer.
      return `    ${field.name}: ${field.isId && field.type === 'Int' ? `Generated<${type}>` : type};\n`;
    });
    return `  ${name}: {\n${columns.join('')}  };\n`;
  });
  return `// Made by \`npm run generate\` from prisma/schema.prisma.
import type { Generated } from 'kysely';

export interface Tables {
${tables.join('')}}
`;
}
