// Checks some HTML at each size, in a frame that is never painted. The frame has the open page's styles and security policy.
((html, sizes, faultsOf) => {
  const frame = document.body.appendChild(document.createElement("iframe")), inside = frame.contentDocument;
  frame.style.cssText = "position: fixed; border: 0; visibility: hidden";
  inside.write(html.replace(/<link [^>]*>/g, ""));
  inside.close();
  const styles = new frame.contentWindow.CSSStyleSheet();
  styles.replaceSync([...document.styleSheets[0].cssRules].map(rule => rule.cssText).join(""));
  inside.adoptedStyleSheets = [styles];
  const faults = sizes.flatMap(([width, height]) => {
    Object.assign(frame, {width, height});
    return (frame.contentWindow.innerWidth === width ? faultsOf(inside) : ["the frame has another width"]).map(fault => `at ${width} px: ${fault}`);
  });
  frame.remove();
  return faults;
})
