# The bundled demo data. {demo} stands for its folder.
data:
  uniprot: "{demo}/swissprot.dat.gz"
  ontology: "{demo}/go.obo.gz"
