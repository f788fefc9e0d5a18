export default () => <b>☕</b>;
