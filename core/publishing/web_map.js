"use strict";
// All of the data goes into the page as text, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const [search, view, key, details, about] = ["search", "view", "key", "details", "about"].map(
  (id) => document.getElementById(id)
);
const MOST_FOUND = 60;
const CLOSEST_ZOOM = 17;
const WEIGHTS = { good: 3, fair: 4.5, poor: 6 };

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function swatch(colour) {
  const made = element("span");
  made.className = "swatch";
  made.style.background = colour;
  return made;
}

const colourOf = (block) => data.conditions[block.condition].colour;
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

function makeMap() {
  const map = L.map("map", { renderer: L.canvas({ tolerance: 10 }), zoomSnap: 0.25, maxZoom: 19 });
  // OpenStreetMap serves only pages that say where they are from, which a file cannot.
  if (location.protocol.startsWith("http")) {
    L.tileLayer("https://tile.openstreetmap.org/{z}/{x}/{y}.png", {
      maxZoom: 19,
      attribution: '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a>',
    }).addTo(map);
  }
  const show = (blocks) =>
    map.fitBounds(blocks.flatMap((block) => block.line.flat()), {
      maxZoom: CLOSEST_ZOOM,
      padding: [20, 20],
      animate: false,
    });
  show(data.blocks);
  const halo = L.polyline([], { color: "#ffe600", weight: 16, interactive: false }).addTo(map);
  const lines = data.blocks.map((block) =>
    L.polyline(block.line).on("click", () => showBlock(block)).addTo(map)
  );
  const works = L.layerGroup().addTo(map);
  return {
    show,
    mark: (blocks) => halo.setLatLngs(blocks.flatMap((block) => block.line)),
    draw(groups) {
      data.blocks.forEach((block, index) =>
        lines[index].setStyle(
          groups
            ? { color: "#999999", weight: 2 }
            : { color: colourOf(block), weight: WEIGHTS[block.condition] || 2 }
        )
      );
      works.clearLayers();
      for (const group of groups || []) {
        L.polyline(group.lines, { color: group.colour, weight: 6, interactive: false }).addTo(works);
      }
    },
  };
}

function showDetails(...children) {
  details.replaceChildren(...children);
  about.open = !children.length;
  details.parentElement.scrollTop = 0;
}

function showBlock(block) {
  const parts = [
    element("h2", block.street),
    element("p", block.where),
    element("p", swatch(colourOf(block)), element("b", block.rating)),
    ...block.facts.map((fact) => element("p", fact)),
  ];
  if (block.photo) {
    const photo = element("img");
    photo.src = `data:image/jpeg;base64,${block.photo}`;
    photo.alt = block.caption;
    parts.push(photo, element("small", block.caption));
  }
  showDetails(...parts);
  map?.mark([block]);
}

function blockButton(block) {
  const text = `${block.street}, ${block.where}: ${block.rating}`;
  const button = element("button", swatch(colourOf(block)), text);
  button.onclick = () => {
    showBlock(block);
    map?.show([block]);
  };
  return button;
}

function find() {
  const wanted = plain(search.value);
  const found = wanted ? data.blocks.filter((_, index) => streets[index].includes(wanted)) : [];
  const buttons = found.slice(0, MOST_FOUND).map(blockButton);
  showDetails(...(wanted && !found.length ? [element("p", data.words.notFound)] : buttons));
  map?.mark(found);
  map?.show(found.length ? found : data.blocks);
}

function showView() {
  const groups = data.works[view.selectedIndex - 1]?.groups;
  const entries = groups || Object.values(data.conditions);
  key.replaceChildren(...entries.map((entry) => element("li", swatch(entry.colour), entry.name)));
  map?.draw(groups);
}

const streets = data.blocks.map((block) => plain(block.street));
const map = window.L ? makeMap() : null;
if (!map) document.getElementById("map").append(element("p", data.words.noMap));
const viewNames = [data.words.ratings, ...data.works.map((year) => year.name)];
view.append(...viewNames.map((name) => element("option", name)));
view.hidden = !data.works.length;
about.append(...data.about.map((note) => element("p", note)));
search.oninput = find;
view.onchange = showView;
showView();
