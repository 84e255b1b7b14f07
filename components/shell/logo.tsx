import Image from 'next/image';

export const Logo = ({ size }: { size: number }) => (
  <Image src="/icon.svg" alt="" width={size} height={size} loading="eager" />
);
