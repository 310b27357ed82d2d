foreach name : ['analyse', 'infer', 'pipeline']
  executable(name, name + '.c', dependencies: grn_dep)
endforeach
