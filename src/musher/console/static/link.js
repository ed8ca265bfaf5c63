// The console's connection. It asks for each frame when it has drawn the last, so it never lags.
"use strict";

const PERIOD = 100;
const PATIENCE = 1500;
const STOP_PATIENCE = 700;

class Link {
  // `wanted` gives the request for the next frame. `hear` gets each frame, and `tell` each notice.
  constructor(wanted, hear, tell) {
    Object.assign(this, { wanted, hear, tell, heardAt: -Infinity, sent: 0, run: null, stop: null, stops: 0 });
    if (sessionStorage.lostStop) this.stop = { id: ++this.stops, robot: null, at: performance.now() };
    delete sessionStorage.lostStop;
    this.connect();
  }

  startAfresh() {
    if (this.stop) sessionStorage.lostStop = "yes";
    location.reload();
  }

  get isUp() {
    return this.socket.readyState === WebSocket.OPEN && performance.now() - this.heardAt < PATIENCE;
  }

  // Whether a STOP has gone unconfirmed for too long.
  get hasLostStop() {
    return this.stop !== null && (!this.isUp || performance.now() - this.stop.at > STOP_PATIENCE);
  }

  connect() {
    const socket = (this.socket = new WebSocket(`ws://${location.host}/socket`));
    const ask = () => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(this.wanted()));
    socket.onopen = ask;
    socket.onclose = () => setTimeout(() => this.connect(), 500);
    socket.onmessage = ({ data }) => {
      const { frame, sent, stop, notice } = JSON.parse(data);
      if (notice) return this.tell(notice);
      // Nothing of an earlier run may stay on the page, and only a STOP that was meant for it is still sent.
      if (frame.run && frame.run !== (this.run ??= frame.run)) return this.startAfresh();
      Object.assign(this, { sent, heardAt: performance.now(), fleet: frame.fleet ?? this.fleet });
      this.followStop(stop, "run" in frame);
      setTimeout(ask, PERIOD);
      this.hear(frame);
    };
  }

  // On a stalled connection a command would wait, and be carried out when nobody expects it.
  send(command) {
    this.tell(this.isUp ? "" : "That was NOT sent: there is no connection.");
    if (this.isUp) this.socket.send(JSON.stringify({ ...command, after: this.sent }));
    return this.isUp;
  }

  // A stop may be late, so it is sent on a stalled connection too, and again on a new one.
  sendStop(robot) {
    this.stop = { id: ++this.stops, robot, at: this.stop?.at ?? performance.now() };
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify({ stop: this.stop.id, robot }));
  }

  // It is confirmed when the server has had it, and every robot's guard holds a stop.
  followStop(arrived, isNewConnection) {
    if (!this.stop) return;
    if (arrived === this.stop.id && !this.unstopped.length) this.stop = null;
    else if (isNewConnection) this.sendStop(this.stop.robot);
  }

  get unstopped() {
    return (this.fleet ?? []).filter((card) => !card.has_stop).map((card) => card.name);
  }
}
