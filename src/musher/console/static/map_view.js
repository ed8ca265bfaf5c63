// Lets a person pan and zoom a map, and tells a click from a drag.
"use strict";

const DRAG = 5; // pixels

// Calls `drag` with each step in pixels, and `click` for a press that stayed where it was.
function onDragOrClick(element, drag, click) {
  let press = null;
  element.onpointerdown = (event) => {
    if (event.button) return;
    press = { x: event.clientX, y: event.clientY, target: event.target, isDrag: false };
    element.setPointerCapture(event.pointerId);
  };
  element.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (!press || (!press.isDrag && Math.hypot(x - press.x, y - press.y) < DRAG)) return;
    drag(x - press.x, y - press.y);
    Object.assign(press, { x, y, isDrag: true });
  });
  element.onpointerup = (event) => {
    if (press && !press.isDrag) click(event, press.target);
    press = null;
  };
  element.onpointercancel = () => (press = null);
}

class MapView {
  // `redraw` is called when the view has changed, and `pick` with the point of a click and what it hit.
  constructor(map, redraw, pick = () => {}) {
    Object.assign(this, { map, redraw, chosen: null, shown: "" });
    const pan = (across, down) => this.choose([map.centre[0] - across * map.unit, map.centre[1] + down * map.unit], map.unit);
    onDragOrClick(map.root, pan, (event, target) => pick(this.pointOf(event), target));
    map.root.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    byId("zoom-in").onclick = () => this.zoom(0.5);
    byId("zoom-out").onclick = () => this.zoom(2);
    byId("zoom-fit").onclick = () => this.fit();
  }

  pointOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.map.root.getScreenCTM().inverse());
    return [x, -y];
  }

  onWheel(event) {
    event.preventDefault();
    this.zoom(event.deltaY > 0 ? 1.25 : 0.8, this.pointOf(event));
  }

  zoom(factor, about = this.map.centre) {
    const unit = Math.min(Math.max(this.map.unit * factor, 0.002), 5);
    this.choose(this.map.centre.map((value, axis) => about[axis] + ((value - about[axis]) * unit) / this.map.unit), unit);
  }

  choose(centre, unit) {
    this.chosen = { centre, unit };
    this.redraw();
  }

  fit() {
    this.chosen = null;
    this.redraw();
  }

  // Frames these points, unless the person has chosen a view. Returns whether the view has changed.
  show(points) {
    const { width, height } = this.map.root.getBoundingClientRect();
    const wanted = JSON.stringify([this.chosen ?? points, width, height]);
    if (wanted === this.shown) return false;
    this.shown = wanted;
    if (this.chosen) this.map.look(this.chosen.centre, this.chosen.unit);
    else this.map.frame(points);
    return true;
  }
}
