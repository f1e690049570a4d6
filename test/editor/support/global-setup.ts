export { setup } from '../../support/build';
