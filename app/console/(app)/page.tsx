export { CatalogScreen as default } from '@/components/catalog/catalog-screen.tsx';

export const metadata = { title: 'Catalog' };
