package toolkit

const nvidiaArchives = "https://developer.download.nvidia.com/compute/cuda/redist"

// Release is a toolkit that can be installed.
type Release struct {
	Major, Minor int
	// Archives are its parts for linux-x86_64.
	Archives []Archive
}

// Archive is one of NVIDIA's redistributable archives, pinned by its SHA-256 sum.
type Archive struct {
	Name, Version, SHA256 string
}

// releases holds CUDA 13, and CUDA 12 for drivers before 580 and for Volta and older.
var releases = []Release{
	{13, 0, []Archive{
		{"cuda_nvrtc", "13.0.88", "00038aac08e1dba6f1933237dbfb217ac6452ae24fab970edcac808f103ca64b"},
		{"cuda_cudart", "13.0.96", "25b8071951baba827be1580b841d363464f6ee6c39f48d33a81646f90cc95ed1"},
		{"cuda_cccl", "13.0.85", "ed845eae8c1767706b6ee91e40c608a03f6f633551a849b63f7346d32d73ee60"},
		{"cuda_crt", "13.0.88", "5a3279a049ffc1cdb951c44cb95206acfdde9e9ae5e87825fc18d7e4a6878bb0"},
		{"cuda_nvcc", "13.0.88", "48e35be3cfbf4b4fbc16828eaec8a7048ee789403049dc409f7b643d6259cf7a"},
		{"libnvvm", "13.0.88", "17ef1665b63670887eeba7d908da5669fa8c66bb73b5b4c1367f49929c086353"},
		{"cuda_nvdisasm", "13.0.85", "0541e0230f724a43d67288ef882c63351d0c302bf567591b7620d40f93c2c93c"},
		{"cuda_cupti", "13.0.85", "92fb7e0430521517174c4c171173b888aaa8d78d8762e59752dea2ed14a0ad7d"},
	}},
	{12, 9, []Archive{
		{"cuda_nvrtc", "12.9.86", "82913658363892dbc0f2638b070476234476e06e084fed60db861cb7e161a6af"},
		{"cuda_cudart", "12.9.79", "1f6ad42d4f530b24bfa35894ccf6b7209d2354f59101fd62ec4a6192a184ce99"},
		{"cuda_cccl", "12.9.27", "8b1a5095669e94f2f9afd7715533314d418179e9452be61e2fde4c82a3e542aa"},
		{"cuda_nvcc", "12.9.86", "7a1a5b652e5ef85c82b721d10672fc9a2dbaab44e9bd3c65a69517bf53998c35"},
		{"cuda_nvdisasm", "12.9.88", "49296dd550e05434185a8588ec639f1325b2de413e2321ddd7e56c5182a476ff"},
		{"cuda_cupti", "12.9.79", "f779a24e8f0177b4ce45cbf118cb470139fb5107858df96689d0a0aa01f0fba1"},
	}},
}
