export const DATABASE_FILE = 'aip.sqlite';
