import type { ApiModule } from './define.ts';
import { data } from './file/data.ts';
import { documents } from './file/documents.ts';
import { reading } from './file/reading.ts';
import { writing } from './file/writing.ts';

export const file: ApiModule = { ...reading, ...writing, ...data, ...documents };
