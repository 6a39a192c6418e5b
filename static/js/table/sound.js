// Dice, cards and the night outside, synthesised. Fetched only once someone turns sound on.

const audio = new AudioContext();
const between = (low, high) => low + Math.random() * (high - low);

const noise = new AudioBuffer({ length: audio.sampleRate * 4, sampleRate: audio.sampleRate });
noise.copyToChannel(Float32Array.from({ length: noise.length }, () => between(-1, 1)), 0);

function filteredNoise(filter, volume) {
  const source = new AudioBufferSourceNode(audio, { buffer: noise, loop: true });
  const band = new BiquadFilterNode(audio, filter);
  const level = new GainNode(audio, { gain: volume });
  source.connect(band).connect(level).connect(audio.destination);
  return { source, band, level };
}

function burst(filter, volume, delay, length) {
  const start = audio.currentTime + delay;
  const { source, level } = filteredNoise(filter, volume);
  level.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, start + length);
  source.start(start, between(0, 3), length);
}

function drift(parameter, depth, seconds) {
  const wave = new OscillatorNode(audio, { frequency: 1 / seconds });
  wave.connect(new GainNode(audio, { gain: depth })).connect(parameter);
  wave.start();
}

// Far traffic that swells and fades, under light rain.
const traffic = filteredNoise({ type: "lowpass", frequency: 220 }, 0.16);
drift(traffic.band.frequency, 110, 13);
drift(traffic.level.gain, 0.07, 19);
traffic.source.start();
filteredNoise({ type: "bandpass", frequency: 5200, Q: 0.6 }, 0.006).source.start();

// A die bounces four times, each sooner and softer than the last.
function rattle() {
  let delay = between(0, 0.05);
  for (let bounce = 1; bounce <= 4; bounce++) {
    burst({ type: "bandpass", frequency: between(1700, 3200), Q: 7 }, 1.6 / bounce, delay, 0.04);
    delay += between(0.1, 0.16) / bounce;
  }
}

export function play(dice, cards) {
  // What is scheduled while the browser holds sound back would all play at once on release.
  if (audio.state !== "running") return;
  for (let die = 0; die < Math.min(dice, 4); die++) rattle();
  for (let card = 0; card < Math.min(cards, 5); card++) burst({ type: "highpass", frequency: 2400 }, 0.25, card * 0.09, 0.08);
}

export const turn = (on) => (on ? audio.resume() : audio.suspend());
