import { writeFileSync } from 'node:fs';
import { kyselyTypes } from './prisma-models.mjs';

writeFileSync(new URL('../lib/store/sqlite/tables.generated.ts', import.meta.url), kyselyTypes());
