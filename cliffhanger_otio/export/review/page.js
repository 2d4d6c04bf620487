"use strict";

const players = [...document.querySelectorAll(".player")];
const cards = [...document.querySelectorAll(".card[data-reel]")];
let playingAlone = null;

// Times are aimed at the middle of a frame, so that rounding never shows a neighbouring clip.
const halfFrame = (player) => player.dataset.frame / 2;

function play(player, card) {
  for (const other of players) {
    other.hidden = other !== player;
    other.querySelector("video").pause();
  }
  const video = player.querySelector("video");
  playingAlone = card;
  video.currentTime = card ? Number(card.dataset.start) + halfFrame(player) : 0;
  video.play();
}

function cardAt(player, seconds) {
  return cards.findLast(
    (card) => card.dataset.reel === player.id && card.dataset.start <= seconds + 0.001,
  );
}

function highlight(card) {
  if (card.classList.contains("current")) return;
  for (const element of document.querySelectorAll(".current")) element.classList.remove("current");
  for (const element of [card, ...document.querySelectorAll(`a[href="#${card.id}"]`)]) {
    element.classList.add("current");
  }
}

function follow(player, video) {
  if (video.paused) return;
  const lastFrame = playingAlone && playingAlone.dataset.end - halfFrame(player);
  if (playingAlone && video.currentTime >= lastFrame - halfFrame(player)) {
    playingAlone = null;
    video.pause();
    video.currentTime = lastFrame;
    return;
  }
  highlight(cardAt(player, video.currentTime));
  requestAnimationFrame(() => follow(player, video));
}

for (const player of players) {
  const video = player.querySelector("video");
  video.addEventListener("play", () => follow(player, video));
  video.addEventListener("seeking", () => {
    if (player.hidden) return;
    const card = cardAt(player, video.currentTime);
    if (card !== playingAlone) playingAlone = null;
    highlight(card);
  });
}

for (const button of document.querySelectorAll(".play-all")) {
  button.addEventListener("click", () => play(document.getElementById(button.value), null));
}

// A click on a thumbnail, or on a clip's place in the strip or the curves, plays that clip alone.
for (const card of cards) {
  const links = document.querySelectorAll(`a[href="#${card.id}"]`);
  for (const control of [card.querySelector(".still"), ...links]) {
    control.addEventListener("click", (event) => {
      event.preventDefault();
      card.scrollIntoView({ block: "nearest", behavior: "smooth" });
      play(document.getElementById(card.dataset.reel), card);
    });
  }
}
