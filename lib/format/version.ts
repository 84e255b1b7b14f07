export const FORMAT_VERSION = '0.6a1';
