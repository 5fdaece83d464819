foreach(folder IN ITEMS
    analysis/ast analysis/symbolic analysis/cuda analysis/summary
    analysis/trace analysis/host analysis/warp analysis
    rewrite/edit rewrite/legality check
    access/swap access/tile access/chunks access/rows access/elements access/structs
    access pitch/faults pitch texture unchecked)
  cudalint_layer(checks/${folder})
endforeach()
cudalint_layer(checks)
