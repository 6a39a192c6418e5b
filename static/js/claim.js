// The page where someone waits to be let back in. It answers 202 for as long as they must.
setInterval(async () => {
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (response?.ok && response.status !== 202) location.replace(response.url);
}, 3000);
