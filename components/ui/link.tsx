import NextLink from 'next/link';
import type { ComponentProps } from 'react';

/** Pages render on demand, so prefetching a table of links would cost a request for each row and save nothing. */
export const Link = (props: ComponentProps<typeof NextLink>) => <NextLink prefetch={false} {...props} />;
