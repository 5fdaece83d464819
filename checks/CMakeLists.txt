foreach(folder IN ITEMS
    analysis/ast analysis/symbolic analysis/cuda analysis/summary
    analysis/trace analysis/host analysis/warp analysis/witness analysis
    rewrite/edit rewrite/legality rewrite/steps check
    access/swap access/flat access/tile access/chunks access/rows access/columns
    access/scratch access/elements access/structs
    access pitch/faults pitch texture unchecked bank bounds sync)
  cudalint_layer(checks/${folder})
endforeach()
cudalint_layer(checks)
