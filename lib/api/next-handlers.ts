import { mounted } from './mounted.ts';

const handle = async (request: Request): Promise<Response> => mounted().api.fetch(request);

export { handle as DELETE, handle as GET, handle as OPTIONS, handle as POST, handle as PUT };
