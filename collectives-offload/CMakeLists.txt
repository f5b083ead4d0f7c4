wormfold_layer(wormfold_collectives wormfold_hardware fmt::fmt)
