// Loaded before a server that would listen on every interface: binds it to loopback, and prints its port.
import { Server } from 'node:net'

const { listen } = Server.prototype
Server.prototype.listen = function (port) {
  return listen.call(this, Number(port), '127.0.0.1', () => console.log(`port ${this.address().port}`))
}
