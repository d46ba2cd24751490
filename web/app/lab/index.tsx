export const Lab = () => <h1>Lab</h1>;
