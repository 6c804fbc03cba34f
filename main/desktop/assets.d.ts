/** electron-vite copies such a file into the build, and gives its path there. */
declare module '*?asset' {
  const path: string
  export default path
}
