// The field shows a local time, and the server is sent seconds since 1970.
{
  const { start, local } = document.getElementById("evening").elements;
  const suggested = new Date(start.value * 1000);
  // An evening that has passed suggests the same time in a coming week.
  while (Number(start.value) && suggested < Date.now()) suggested.setDate(suggested.getDate() + 7);
  if (Number(start.value)) local.value = new Date(suggested - suggested.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  local.form.addEventListener("submit", () => (start.value = Math.round(new Date(local.value) / 1000) || ""));
}
