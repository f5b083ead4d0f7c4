// A Yosys techmap. ABC knows only assertions, so a cover is reached where its opposite is refuted.
module \$cover (
    input A,
    input EN
);
  \$assert _TECHMAP_REPLACE_ (
      .A (!A),
      .EN(EN)
  );
endmodule
