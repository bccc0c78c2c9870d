export default (): Promise<number> => Promise.reject(new Error('interlock doctor is not built yet.'));
